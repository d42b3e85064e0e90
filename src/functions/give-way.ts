const TURN_MS = 3;

/**
 * Lets waiting requests in. Objects that share a thread run a chain of calls and commits before they look at their
 * sockets again, so background work pauses between its writes, and a learner's request waits for one of them at most.
 */
export function giveWay(turns = 1): Promise<void> {
  return scheduler.wait(turns * TURN_MS);
}
