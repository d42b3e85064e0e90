import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LIMITS } from "../../records/limits.ts";
import { Problem } from "../../api/problem.ts";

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
