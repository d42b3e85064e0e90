/**
 * Makes `work` run one at a time. Callers that arrive during a run share the next one, so each is answered by a run that
 * began after it asked.
 */
export function singleFlight(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let queued: Promise<void> | undefined;
  const run = (): Promise<void> => {
    queued = undefined;
    return (running = work().finally(() => (running = undefined)));
  };
  return () => queued ?? (running ? (queued = running.then(run, run)) : run());
}

const TURN_MS = 3;

/**
 * Lets waiting requests in. Objects that share a thread run a chain of calls and commits before they look at their
 * sockets again, so background work pauses between its writes, and a learner's request waits for one of them at most.
 */
export function giveWay(turns = 1): Promise<void> {
  return scheduler.wait(turns * TURN_MS);
}
