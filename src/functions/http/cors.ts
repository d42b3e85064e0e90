import type { Context } from "hono";
import type { Env } from "../env.ts";
import { findBank } from "./caller.ts";
import { problemReply } from "./problem-reply.ts";

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST",
  "access-control-allow-headers": "authorization, content-type",
  "access-control-max-age": "600",
};

/** Lets pages on the bank's `cors_origins` read the reply, refusals included. Other callers pay nothing for it. */
export function withCors(
  context: Context<{ Bindings: Env }>,
  answer: () => Response | Promise<Response>,
): Response | Promise<Response> {
  const origin = context.req.header("origin");
  const name = context.req.param("bank");
  if (origin === undefined || name === undefined) return answer();
  return findBank(context.env, name).then(async (bank) => {
    if (!bank?.origins.some((allowed) => allowed === origin || allowed === "*")) return answer();
    const reply =
      context.req.method === "OPTIONS"
        ? new Response(null, { status: 204, headers: PREFLIGHT })
        : await Promise.resolve(answer()).catch(problemReply);
    reply.headers.set("access-control-allow-origin", origin);
    reply.headers.set("access-control-expose-headers", "retry-after");
    reply.headers.append("vary", "origin");
    return reply;
  });
}
