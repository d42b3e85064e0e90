/** Reads what a model wrote, in any of the servers' reply formats. */
import { createParser } from "eventsource-parser";
import * as z from "zod";
import { retryAfterMs } from "../../api/requests.ts";
import { LIMITS } from "../../records/limits.ts";
import { faultInReply, faultOf, ReasonerError } from "./errors.ts";

/** Workers AI sends a token that looks like a number or a boolean as one. */
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String).nullish();
const count = z.int().min(0).nullish().catch(undefined);
const parts = z.array(z.object({ text })).nullish();
const message = z.object({ content: z.union([text, parts]), reasoning_content: text, reasoning: text }).nullish();

/** A whole reply or one streamed piece of it: Chat Completions, Responses, or Workers AI's own `response`. */
const pieceSchema = z.object({
  choices: z.array(z.object({ message, delta: message, finish_reason: text })).nullish(),
  output: z.array(z.object({ type: z.string(), content: parts, summary: parts })).nullish(),
  status: z.unknown().optional(),
  response: text,
  usage: z
    .object({ prompt_tokens: count, completion_tokens: count, input_tokens: count, output_tokens: count })
    .nullish(),
  error: z.unknown().optional(),
  object: z.unknown().optional(),
});

function joined(content: z.infer<typeof parts> | string, separator = ""): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join(separator);
}

/** What a model wrote, gathered from the pieces of its reply. */
export class Completion {
  text = "";
  reasoning = "";
  /** Why the model stopped, once the endpoint has said. */
  finish?: string;
  promptTokens?: number;
  writtenTokens?: number;

  get length(): number {
    return this.text.length + this.reasoning.length;
  }

  add(json: string): void {
    const { choices, output, status, response, usage, object, ...rest } = parsePiece(json);
    const error: unknown = object === "error" ? JSON.parse(json) : rest.error;
    if (error) throw new ReasonerError(faultInReply(error), `reported an error: ${JSON.stringify(error)}`);
    const [choice] = choices ?? [];
    const said = choice?.message ?? choice?.delta;
    // Where a server sends two spellings of a field, they hold the same text.
    this.text += said ? joined(said.content) : (response ?? "");
    this.reasoning += said?.reasoning_content || said?.reasoning || "";
    for (const { type, content, summary } of output ?? []) {
      if (type === "reasoning") this.reasoning += joined(content, "\n\n") || joined(summary, "\n\n");
      if (type === "message") this.text += joined(content);
    }
    this.finish = choice?.finish_reason || (status === "incomplete" ? "length" : this.finish);
    this.promptTokens = usage?.prompt_tokens || usage?.input_tokens || this.promptTokens;
    this.writtenTokens = usage?.completion_tokens || usage?.output_tokens || this.writtenTokens;
  }
}

function parsePiece(json: string): z.infer<typeof pieceSchema> {
  try {
    return pieceSchema.parse(JSON.parse(json));
  } catch {
    throw new ReasonerError("setup", `sent something that is not a chat completion: ${json}`);
  }
}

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
