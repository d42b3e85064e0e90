import type { Context } from "hono";
import type { Env } from "../env.ts";
import { HOLD_MS, Lookups } from "./leases.ts";

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST",
  "access-control-allow-headers": "authorization, content-type",
  "access-control-max-age": "600",
};

/** An origin that was added is allowed at once. One that was removed stays allowed for as long as a preflight would. */
async function allows(env: Env, name: string, origin: string): Promise<boolean> {
  const listed = async (lookups: Lookups): Promise<boolean> =>
    (await lookups.bank(name)).bank?.origins.some((allowed) => allowed === origin || allowed === "*") ?? false;
  const held = new Lookups(env, HOLD_MS);
  return (await listed(held)) || (held.stale && listed(new Lookups(env)));
}

/** Lets pages on the bank's `cors_origins` read the reply, refusals included. Other callers pay nothing for it. */
export function withCors(context: Context<{ Bindings: Env }>, answer: () => Promise<Response>): Promise<Response> {
  const origin = context.req.header("origin");
  const name = context.req.param("bank");
  if (origin === undefined || name === undefined) return answer();
  return allows(context.env, name, origin).then(async (allowed) => {
    if (!allowed) return answer();
    const reply =
      context.req.method === "OPTIONS" ? new Response(null, { status: 204, headers: PREFLIGHT }) : await answer();
    reply.headers.set("access-control-allow-origin", origin);
    reply.headers.set("access-control-expose-headers", "retry-after, x-request-id");
    reply.headers.append("vary", "origin");
    return reply;
  });
}
