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

/** An object that was overloaded, reset, or unable to write. The runtime marks some of these and only words the rest. */
function isPassing(
  error: Error & { retryable?: boolean; overloaded?: boolean; durableObjectReset?: boolean },
): boolean {
  return (
    Boolean(error.retryable || error.overloaded || error.durableObjectReset) ||
    /SQLITE_(FULL|IOERR|BUSY|CANTOPEN|NOMEM)|^internal error/.test(error.message)
  );
}

function asProblem(error: Error): Problem {
  if (isProblem(error)) return error;
  console.error(error);
  return isPassing(error)
    ? new Problem(
        503,
        "Storage is full, overloaded or restarting. Send the request again: a response never counts twice.",
      )
    : new Problem(500, "Itemwise failed unexpectedly. The cause is in the server's log.");
}

/** Any error as an RFC 9457 problem document. */
export function problemReply(error: Error): Response {
  const { problemStatus: status, message: detail } = asProblem(error);
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", 'Bearer realm="itemwise"');
  if (status === 503) headers.set("retry-after", "1");
  return Response.json({ type: "about:blank", title: TITLES[status], status, detail }, { status, headers });
}
