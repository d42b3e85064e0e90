import { env } from "cloudflare:workers";
import type { Env } from "../env.ts";
import { log } from "../log.ts";
import { isProblem, Problem, type ProblemStatus } from "../../api/problem.ts";

const TITLES: Record<ProblemStatus, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Content Too Large",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  503: "Service Unavailable",
  507: "Insufficient Storage",
};

type RuntimeError = Error & { retryable?: boolean; overloaded?: boolean; durableObjectReset?: boolean };

/** Transient faults: a full disk, or an object that was overloaded or reset. The runtime flags some; the rest are known by their message. */
const PASSING =
  /SQLITE_(FULL|IOERR|BUSY|CANTOPEN|NOMEM)|^internal error|^Durable Object|^Network connection lost|^Subrequest depth limit/i;
/** Cloudflare warns that a quick retry makes an overload worse. */
const RETRY_SECONDS = { overloaded: 5, otherwise: 1 };

const SEND_AGAIN = "Send the request again: a response never counts twice.";

function asProblem(error: RuntimeError, requestId?: string): Problem {
  if (isProblem(error)) return error;
  if (error.message.startsWith("Serialized RPC arguments"))
    return new Problem(413, "The request holds more than can be passed on in one piece. Send it in smaller batches.");
  log({ event: "failure", request_id: requestId, cause: error.stack ?? error.message }, "error");
  // workerd tells a Worker no more than this of a file that it could not open.
  const files = /^internal error|SQLITE_CANTOPEN/.test(error.message) && (env as Env).ITEMWISE_OPEN_FILES;
  if (files)
    return new Problem(
      503,
      `Storage failed. The disk may be full, or the server may have reached its limit of ${files} open files, which \`ulimit -n\` raises. ${SEND_AGAIN}`,
    );
  return error.retryable || error.overloaded || error.durableObjectReset || PASSING.test(error.message)
    ? new Problem(503, `Storage is full, overloaded or restarting. ${SEND_AGAIN}`)
    : new Problem(500, "Itemwise failed unexpectedly. The cause is in the server's log.");
}

/** Any error as an RFC 9457 problem document. */
export function problemReply(error: RuntimeError, requestId?: string): Response {
  const { problemStatus: status, message: detail, retrySeconds } = asProblem(error, requestId);
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", 'Bearer realm="itemwise"');
  if (retrySeconds !== undefined) headers.set("retry-after", String(retrySeconds));
  if (status === 503) headers.set("retry-after", String(RETRY_SECONDS[error.overloaded ? "overloaded" : "otherwise"]));
  return Response.json({ type: "about:blank", title: TITLES[status], status, detail }, { status, headers });
}
