import { estimatedTokens } from "../../coldstart/traces/requests.ts";

export interface Watch {
  /** Aborts when the request is given up. */
  signal: AbortSignal;
  /** Call it with the reply's length so far, whenever that grows. */
  heard: (characters: number) => void;
  end: () => void;
}

interface Watched {
  characters: number;
  heardAt: number;
  /** When the server is taken to have turned to it. */
  beganAt: number;
  overtaken: boolean;
}

/** A reply earns one more timeout for each so many tokens. At the default that asks for four tokens a second. */
const TOKENS_PER_TIMEOUT = 512;

/**
 * Gives up a request that is silent for `timeoutMs`, or that trickles past its deadline of
 * timeout × (1 + tokens written / 512). The clock of one that has not begun waits while earlier ones are being written,
 * as it is then in the server's queue, unless a later one has begun before it.
 */
export function watchdog(timeoutMs: number): () => Watch {
  /** In the order in which they were sent. */
  const underWay = new Set<Watched>();

  function hear(request: Watched, characters: number): void {
    const now = Date.now();
    if (request.characters === 0) request.beganAt = now;
    [request.characters, request.heardAt] = [characters, now];
    let earlier = true;
    for (const other of underWay) {
      if (other === request) earlier = false;
      if (other.characters > 0) continue;
      if (earlier) other.overtaken = true;
      else if (!other.overtaken) other.beganAt = other.heardAt = now;
    }
  }

  return () => {
    const controller = new AbortController();
    const request = { characters: 0, heardAt: Date.now(), beganAt: Date.now(), overtaken: false };
    underWay.add(request);
    let timer = setTimeout(look, timeoutMs);

    function look(): void {
      const tokens = estimatedTokens(request.characters);
      const silence = request.heardAt + timeoutMs - Date.now();
      const deadline = request.beganAt + timeoutMs * (1 + tokens / TOKENS_PER_TIMEOUT) - Date.now();
      if (silence <= 0) controller.abort(new Error(`was silent for ${timeoutMs / 1000} s`));
      else if (deadline <= 0) controller.abort(new Error(`was too slow, with about ${tokens} tokens written`));
      else timer = setTimeout(look, Math.min(silence, deadline));
    }

    return {
      signal: controller.signal,
      heard: (characters) => hear(request, characters),
      end() {
        clearTimeout(timer);
        underWay.delete(request);
      },
    };
  };
}
