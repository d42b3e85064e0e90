import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { Problem } from "../../api/problem.ts";
import { LIMITS } from "../../records/limits.ts";

function limit(maxSize: number, detail: string): MiddlewareHandler {
  const onError = (): never => {
    throw new Problem(413, detail);
  };
  return bodyLimit({ maxSize, onError });
}

const LIMITED = {
  key: limit(LIMITS.bodyBytes, `The body is over ${LIMITS.bodyBytes / 2 ** 20} MiB. Send it in smaller batches.`),
  token: limit(LIMITS.tokenBodyBytes, `A learner token's body is at most ${LIMITS.tokenBodyBytes / 2 ** 10} KiB.`),
};

/** A lenient decoder would turn José and Josè, sent as Latin-1, into one learner. */
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

function decode(bytes: ArrayBuffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem(400, "The body is not UTF-8 text. Send it in that encoding, uncompressed.");
  }
}

/** xAPI sends statements that have attachments as the first part of a multipart body. */
function firstPart(text: string, contentType: string): string {
  const [, quoted, bare] = /boundary=(?:"([^"]+)"|([^;\s]+))/i.exec(contentType) ?? [];
  const [, part = ""] = text.split(`--${quoted ?? bare}`, 2);
  const start = part.indexOf("\r\n\r\n");
  if (start < 0) throw new Problem(400, "The multipart body has no part. Check the boundary in Content-Type.");
  return part.slice(start);
}

/** The body as JSON, whatever its Content-Type says. No body is an empty object. */
export async function readBody(context: Context, holder: keyof typeof LIMITED): Promise<unknown> {
  const { req } = context;
  const contentType = req.header("content-type") ?? "";
  let text = "";
  await LIMITED[holder](context, async () => {
    text = /^multipart\/mixed/i.test(contentType)
      ? firstPart(await req.raw.text(), contentType)
      : decode(await req.raw.arrayBuffer());
  });
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new Problem(400, `The body is not JSON: ${(error as Error).message}.`);
  }
}

const LONGEST_DRAIN_MS = 1000;

/**
 * Reads a refused request's body to its end, and throws it away. The runtime closes a connection that has unread bytes,
 * and a caller that is still sending then sees a broken pipe in place of the refusal.
 */
export async function drain(body: ReadableStream): Promise<void> {
  await Promise.allSettled([body.pipeTo(new WritableStream(), { signal: AbortSignal.timeout(LONGEST_DRAIN_MS) })]);
}

/** A body that is one record or an array of them, as an array. The records are left for the route to check. */
export const batchSchema = z.unknown().transform((body): unknown[] => {
  if (!Array.isArray(body)) return [body];
  if (body.length > LIMITS.batch)
    throw new Problem(413, `The batch has ${body.length} records, but the limit is ${LIMITS.batch}. Send it in parts.`);
  return body;
});

/** How such a body is documented. */
export function oneOrMany(record: z.ZodType): z.ZodType {
  return z.union([record, z.array(record).max(LIMITS.batch)]);
}
