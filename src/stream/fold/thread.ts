/** The thread of a `FoldQueue`. It folds each sheet of jobs that it is sent, and counts them off in shared memory. */
import { parentPort, workerData } from "node:worker_threads";
import { foldRows, type Job } from "./rows.ts";

const done = workerData as Int32Array;

parentPort!.on("message", (jobs: Job[]) => {
  for (const job of jobs) foldRows(job);
  Atomics.add(done, 0, 1);
  Atomics.notify(done, 0);
});
parentPort!.postMessage("ready");
