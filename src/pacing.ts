// How repeated work is paced, wherever it runs.

/** Exponential back-off: the wait before another try, which doubles with each `earlier` failure in a row, up to a ceiling. */
export function backOff(earlier: number, firstMs: number, longestMs = Infinity): number {
  return Math.min(firstMs * 2 ** earlier, longestMs);
}

/**
 * Coalesces calls, so that `work` runs one at a time. Callers that arrive during a run share the next one, so each is answered by a run that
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
