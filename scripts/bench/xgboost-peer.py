"""XGBoost's side of trees.ts. Reads float32 rows, each ending in its target, and prints CPU seconds and predictions."""
import json
import sys
import time

import numpy
import xgboost

path, job = sys.argv[1], json.loads(sys.argv[2])
data = numpy.fromfile(path, numpy.float32).reshape(-1, job["width"] + 1)
training, test = data[: job["rows"]], data[job["rows"] :]
rows, targets = numpy.ascontiguousarray(training[:, :-1]), training[:, -1].copy()
parameters = {
    "tree_method": "hist",
    "nthread": 1,
    "eta": job["rate"],
    "max_depth": job["depth"],
    "max_bin": job["bins"],
    "min_child_weight": job["leafWeight"],
    "lambda": job["penalty"],
    **({"objective": "multi:softprob", "num_class": 3} if job["levels"] else {}),
}
seconds = []
for _ in range(job["repeats"]):
    start = time.process_time()
    matrix = xgboost.QuantileDMatrix(rows, targets, max_bin=job["bins"], nthread=1)
    model = xgboost.train(parameters, matrix, job["rounds"])
    seconds.append(time.process_time() - start)
predictions = model.inplace_predict(test[:, :-1])
means = predictions @ [0, 1, 2] if job["levels"] else predictions
print(json.dumps({"version": xgboost.__version__, "seconds": min(seconds), "means": means.tolist()}))
