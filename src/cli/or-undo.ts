import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Does some work, and calls `undo` if that fails or the process is told to stop. A second signal stops it at once. */
export async function orUndo<Result>(work: () => Promise<Result>, undo: () => Promise<unknown>): Promise<Result> {
  let stopping: Promise<never> | undefined;
  const stop = (signal: (typeof SIGNALS)[number]): void => {
    stopping = Promise.allSettled([undo()]).then(() => process.exit(128 + constants.signals[signal]));
  };
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    return await work();
  } catch (error) {
    await (stopping ?? Promise.allSettled([undo()]));
    throw error;
  } finally {
    await stopping;
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
