/** What an endpoint's refusal means. Servers agree on little but HTTP's statuses, so their words are read too. */
import * as z from "zod";
import type { Fault } from "../../coldstart/traces/requests.ts";

export class ReasonerError extends Error {
  override readonly name = "ReasonerError";
  /** Tokens that failed attempts used, by estimate. */
  tokens = 0;

  constructor(
    readonly fault: Fault,
    message: string,
    /** How long the endpoint asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const MODERATED = /moderat|flagged|guardrail|content.?(?:policy|filter)/i;
const TOO_MANY_TOKENS =
  /context.?(?:length|window|size|limit)|max_(?:new_|completion_|output_)?tokens|max_model_len|request too large/i;
/** "maximum context length is 8192", "context window limit (7968)", "Limit 6000", "at most 4096", "<= 4096". */
const STATED_LIMIT = /(?:context.?(?:length|window|size)|limit|at most|less than or equal to|<=)\D{0,12}(\d[\d,]{2,})/i;

export function faultOf(status: number, message: string): Fault {
  // A gateway gave up on a model that was still working.
  if (status === 504 || status === 524) return "slow";
  if ([408, 409, 425, 429].includes(status) || (status >= 500 && status !== 501)) return "busy";
  return [400, 413, 422].includes(status) || (status === 403 && MODERATED.test(message)) ? "item" : "setup";
}

const statusSchema = z.coerce.number().int().min(400).max(599).optional().catch(undefined);
const reportSchema = z.object({ code: statusSchema, status: statusSchema, type: z.string().catch("") });

/** The fault of an error that came inside a 200 reply. One that names no status is taken to be passing. */
export function faultInReply(error: unknown): Fault {
  const { code, status, type = "" } = reportSchema.safeParse(error).data ?? {};
  return faultOf(code ?? status ?? (/bad.?request|invalid.?request/i.test(type) ? 400 : 500), JSON.stringify(error));
}

/** Set if the message refuses a request for the tokens that it asks for. `limit` is the most allowed, if it says. */
export function sizeRefusal(message: string): { limit?: number } | undefined {
  if (!TOO_MANY_TOKENS.test(message)) return undefined;
  const stated = STATED_LIMIT.exec(message)?.[1];
  return { limit: stated ? Number(stated.replaceAll(",", "")) : undefined };
}
