import { createParser } from "eventsource-parser";
import { LIMITS } from "../../records/limits.ts";
import { retryAfterMs } from "../../api/retry-after.ts";
import type { Completion } from "./completion.ts";
import { ReasonerError, type Fault } from "./reasoner-error.ts";

/** The most text that is held before it can be parsed: a whole reply, or one event of a stream. */
const LONGEST_PIECE = 16 * LIMITS.traceLength;

function faultOf(status: number): Fault {
  if ([408, 409, 425, 429].includes(status) || (status >= 500 && status !== 501)) return "busy";
  return [400, 413, 422].includes(status) ? "item" : "setup";
}

/** Reads a reply, streamed or whole, into `completion`. Calls `heard` whenever the model has written more. */
export async function readReply(
  response: Response,
  completion: Completion,
  now: number,
  heard: () => void,
): Promise<void> {
  const streamed = response.ok && response.headers.get("content-type")?.includes("text/event-stream");
  let pending = "";
  let unparsed = 0;
  let done = false;
  const events = createParser({
    onEvent({ data }) {
      unparsed = 0;
      const before = completion.length;
      if (data.trim() === "[DONE]") done = true;
      else if (data) completion.add(data);
      if (completion.length > before) heard();
    },
  });

  for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    if ((unparsed += piece.length) > LONGEST_PIECE) throw new ReasonerError("item", "sent a reply that is too long");
    if (streamed) events.feed(piece);
    else pending += piece;
    done ||= completion.length > LIMITS.traceLength;
    if (done) break;
  }

  if (!response.ok) {
    const wait = retryAfterMs(response.headers, now);
    throw new ReasonerError(faultOf(response.status), `answered ${response.status} ${pending}`, wait);
  }
  if (!streamed) completion.add(pending);
  const aborted = completion.finish === "abort" || completion.finish === "error";
  if (aborted || (streamed && !done && !completion.finish)) throw new ReasonerError("busy", "broke off its reply");
}
