import type { Context, Hono } from "hono";
import { idSchema } from "../../records/fields.ts";
import type { Env } from "../env.ts";
import { isProblem, Problem } from "../../api/problem.ts";
import { identify, keyIdOf, type Caller } from "./caller.ts";
import { withCors } from "./cors.ts";
import { drain, readBody } from "./read-body.ts";
import { HOLD_MS, LEASE_MS, Lookups } from "./leases.ts";
import { problemReply } from "./problem-reply.ts";
import type { Access, Route } from "./route.ts";
import { validate } from "../../api/validate.ts";
import { RequestLog } from "./request-log.ts";

export type App = Hono<{ Bindings: Env }>;

/** What a key, a bank or a number of shards that has changed since it was looked up can lead to. */
const MAYBE_STALE = [401, 404, 503];

const ADMITTED: Record<Access, Caller["scope"][]> = {
  admin: ["admin"],
  write: ["admin", "write"],
  read: ["admin", "write", "read"],
  learner: ["admin", "write", "learner"],
  own: ["admin", "write", "read", "learner"],
};

function authorise(caller: Caller, access: Access, bank: string | undefined): void {
  if (!ADMITTED[access].includes(caller.scope)) {
    const needed = access === "admin" ? "the admin key" : `a ${access === "read" ? "read" : "write"} key`;
    throw new Problem(
      403,
      `This needs ${needed}, and yours is a ${caller.scope === "learner" ? "learner token" : `${caller.scope} key`}.`,
    );
  }
  if (caller.scope !== "admin" && bank !== undefined && caller.bank !== bank)
    throw new Problem(403, "This key is for another bank.");
}

async function answer(route: Route, context: Context<{ Bindings: Env }>, requestLog: RequestLog): Promise<Response> {
  const { env, req } = context;
  const params: Record<string, string> = req.param();
  let given: Promise<unknown> | undefined;

  const attempt = async (lookups: Lookups): Promise<unknown> => {
    const { caller, own } = await identify(req.raw, lookups);
    requestLog.key = keyIdOf(caller);
    authorise(caller, route.access, params.bank);
    for (const name in params) validate(idSchema, params[name], [name]);
    requestLog.bank = params.bank;
    const needsBank = params.bank !== undefined && !route.makesBank;
    const bank = needsBank && caller.scope === "admin" ? (await lookups.bank(params.bank)).bank : own;
    if (needsBank && !bank)
      throw new Problem(404, `There is no bank ${JSON.stringify(params.bank)}. Make it with PUT /v1/banks/{bank}.`);
    const query = route.query && validate(route.query, req.query());
    const holder = caller.scope === "learner" ? "token" : "key";
    const body = route.body && validate(route.body, await (given ??= readBody(context, holder)));
    return route.handle({ env, caller, params, body, query, bank: bank!, context, requestLog });
  };

  const lookups = new Lookups(env, route.viaShards ? HOLD_MS : LEASE_MS);
  const reply = await attempt(lookups).catch((error: unknown) => {
    if (lookups.stale && isProblem(error) && MAYBE_STALE.includes(error.problemStatus))
      return attempt(new Lookups(env));
    throw error;
  });
  if (route.act) await requestLog.record(route.act);
  if (reply instanceof Response) return reply;
  return route.reply ? Response.json(reply) : new Response(null, { status: 204 });
}

/** Serves these routes, and answers 405 to any other method on their paths. */
export function mount(app: App, routes: Route[]): void {
  for (const [path, alike] of Map.groupBy(routes, (route) => route.path)) {
    const allow = alike.map(({ method }) => method.toUpperCase());
    app.all(path.replace(/\{(\w+)\}/g, ":$1"), async (context) => {
      const route = alike[allow.indexOf(context.req.method === "HEAD" ? "GET" : context.req.method)];
      const requestLog = new RequestLog(context, path);
      const refuse = (error: Error): Response => problemReply(error, requestLog.id);
      const reply = await withCors(context, async () =>
        route ? answer(route, context, requestLog).catch(refuse) : refuseMethod(allow),
      ).catch(refuse);
      const { raw } = context.req;
      if (!raw.bodyUsed && raw.body) await drain(raw.body);
      return requestLog.end(reply);
    });
  }
}

function refuseMethod(allow: string[]): Response {
  const reply = problemReply(new Problem(405, `This path takes ${allow.join(", ")}.`));
  reply.headers.set("allow", allow.join(", "));
  return reply;
}
