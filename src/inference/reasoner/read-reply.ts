import { createParser } from "eventsource-parser";
import { LIMITS } from "../../records/limits.ts";
import { retryAfterMs } from "../../api/requests.ts";
import type { Completion } from "./completion.ts";
import { ReasonerError } from "./reasoner-error.ts";
import { faultOf } from "./refusal.ts";

/** The most text that is held before it can be parsed: a whole reply, or one event of a stream. */
const LONGEST_PIECE = 16 * LIMITS.traceLength;

/** Reasons for stopping that are the server's and not the model's, such as DeepSeek's `insufficient_system_resource`. */
const BROKEN_OFF = /abort|error|insufficient|cancel|interrupt|timeout/i;

/**
 * Reads a reply, streamed or whole, into `completion`, and stops once that holds more than `longest` characters.
 * Calls `heard` whenever the model has written more.
 */
export async function readReply(
  response: Response,
  completion: Completion,
  { now, longest, heard }: { now: number; longest: number; heard: (characters: number) => void },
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
      if (completion.length > before) heard(completion.length);
    },
  });

  for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    if ((unparsed += piece.length) > LONGEST_PIECE) throw new ReasonerError("item", "sent a reply that is too long");
    if (streamed) events.feed(piece);
    else pending += piece;
    done ||= completion.length > longest;
    if (done) break;
  }

  if (!response.ok) {
    const wait = retryAfterMs(response.headers, now);
    throw new ReasonerError(faultOf(response.status, pending), `answered ${response.status} ${pending}`, wait);
  }
  if (!streamed) completion.add(pending);
  const aborted = BROKEN_OFF.test(completion.finish ?? "");
  if (aborted || (streamed && !done && !completion.finish)) throw new ReasonerError("busy", "broke off its reply");
}
