import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { progress } from "../progress.ts";
import { resultCache, THREAD_FILE } from "./result-cache.ts";
import { PERFORMERS, type Performer, type WorkName, type Works } from "./work.ts";

export interface Work<Name extends WorkName> {
  name: Name;
  /** For the progress bar. */
  label: string;
  shared: Works[Name]["shared"];
  /** `key` holds all that the result depends on, and `ms` is roughly how long the task takes. */
  tasks: { task: Works[Name]["task"]; key: unknown; ms: number }[];
}

/** A thread takes about this long to start and warm up, and with MiniLM holds 200 MB. */
const THREAD_MS = 1000;
const MOST_THREADS = 8;

function performerIn<Name extends WorkName>(thread: Worker): Performer<Name> {
  return async (task) => {
    thread.postMessage(task);
    return (await once(thread, "message"))[0] as Works[Name]["result"];
  };
}

/** Each task's result: from the cache, or else worked out on as many of the machine's cores as are worth starting. */
export async function inThreads<Name extends WorkName>({
  name,
  label,
  shared,
  tasks,
}: Work<Name>): Promise<Works[Name]["result"][]> {
  const cache = await resultCache<Works[Name]["result"]>(name);
  const entries = tasks.map(({ key }) => cache(key));
  const results: (Works[Name]["result"] | undefined)[] = [];
  for (const entry of entries) results.push(await entry.get());
  // The longest go first, so that no thread is left with one at the end.
  const open = [...tasks.keys()].filter((at) => results[at] === undefined).sort((a, b) => tasks[a].ms - tasks[b].ms);
  const worthStarting = Math.floor(open.reduce((sum, at) => sum + tasks[at].ms, 0) / THREAD_MS);
  const count = Math.min(availableParallelism(), MOST_THREADS, worthStarting, open.length);
  const threads = Array.from(
    { length: count > 1 ? count : 0 },
    () => new Worker(THREAD_FILE, { workerData: { name, shared } }),
  );
  const performers = threads.length > 0 ? threads.map(performerIn<Name>) : [PERFORMERS[name](shared)];

  const bar = progress(label, open.length);
  const writes: Promise<void>[] = [];
  try {
    await Promise.all(
      performers.map(async (perform) => {
        for (let at = open.pop(); at !== undefined; at = open.pop()) {
          const result = (results[at] = await perform(tasks[at].task));
          bar.update(writes.push(entries[at].put(result)));
        }
      }),
    );
  } finally {
    bar.stop();
    await Promise.all([...writes, ...threads.map((thread) => thread.terminate())]);
  }
  return results as Works[Name]["result"][];
}
