export interface Watch {
  /** Aborts when the request is given up as hung. */
  signal: AbortSignal;
  heard: () => void;
  end(): void;
}

/**
 * Gives up requests that stay silent for `timeoutMs`. One that has not begun waits on while the endpoint is writing
 * others: it is in the server's queue.
 */
export function watchdog(timeoutMs: number): () => Watch {
  let piecesHeard = 0;
  return () => {
    const controller = new AbortController();
    let own = 0;
    let atLastLook = piecesHeard;
    const timer = setInterval(() => {
      const progress = own > 0 ? -own : piecesHeard;
      if (progress === atLastLook) controller.abort(new Error(`was silent for ${timeoutMs / 1000} s`));
      atLastLook = progress;
    }, timeoutMs);
    return {
      signal: controller.signal,
      heard() {
        own++;
        piecesHeard++;
      },
      end: () => clearInterval(timer),
    };
  };
}
