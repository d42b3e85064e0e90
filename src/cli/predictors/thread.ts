/** The entry of dist/cli/predictor-thread.js, which does the tasks that `inThreads` sends it. */
import { parentPort, workerData } from "node:worker_threads";
import { PERFORMERS, type WorkName } from "./work.ts";

const { name, shared } = workerData as { name: WorkName; shared: never };
const perform = PERFORMERS[name](shared);
parentPort!.on("message", (task) => void perform(task as never).then((result) => parentPort!.postMessage(result)));
