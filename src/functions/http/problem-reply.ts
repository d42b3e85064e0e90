import { isProblem, Problem, type ProblemStatus } from "../problem.ts";

const TITLES: Record<ProblemStatus, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Content Too Large",
  422: "Unprocessable Content",
  500: "Internal Server Error",
  503: "Service Unavailable",
  507: "Insufficient Storage",
};

type RuntimeError = Error & { retryable?: boolean; overloaded?: boolean; durableObjectReset?: boolean };

/** Faults that pass: a full disk, an object that was overloaded or reset. The runtime marks some, and only words the rest. */
const PASSING =
  /SQLITE_(FULL|IOERR|BUSY|CANTOPEN|NOMEM)|^internal error|^Durable Object|^Network connection lost|^Subrequest depth limit/i;
/** Cloudflare warns that a quick retry makes an overload worse. */
const RETRY_SECONDS = { overloaded: 5, otherwise: 1 };

function asProblem(error: RuntimeError): Problem {
  if (isProblem(error)) return error;
  if (error.message.startsWith("Serialized RPC arguments"))
    return new Problem(413, "The request holds more than can be passed on in one piece. Send it in smaller batches.");
  console.error(error);
  return error.retryable || error.overloaded || error.durableObjectReset || PASSING.test(error.message)
    ? new Problem(
        503,
        "Storage is full, overloaded or restarting. Send the request again: a response never counts twice.",
      )
    : new Problem(500, "Itemwise failed unexpectedly. The cause is in the server's log.");
}

/** Any error as an RFC 9457 problem document. */
export function problemReply(error: RuntimeError): Response {
  const { problemStatus: status, message: detail } = asProblem(error);
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", 'Bearer realm="itemwise"');
  if (status === 503) headers.set("retry-after", String(RETRY_SECONDS[error.overloaded ? "overloaded" : "otherwise"]));
  return Response.json({ type: "about:blank", title: TITLES[status], status, detail }, { status, headers });
}
