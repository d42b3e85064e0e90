import type { Context, Hono } from "hono";
import { idSchema } from "../../records/id.ts";
import type { Env } from "../env.ts";
import { Problem } from "../problem.ts";
import { findBank, identify, type Caller } from "./caller.ts";
import { withCors } from "./cors.ts";
import { drain } from "./drain.ts";
import { problemReply } from "./problem-reply.ts";
import { readBody } from "./read-body.ts";
import type { Access, Route } from "./route.ts";
import { validate } from "./validate.ts";

export type App = Hono<{ Bindings: Env }>;

const ADMITTED: Record<Access, Caller["scope"][]> = {
  admin: ["admin"],
  write: ["admin", "write"],
  read: ["admin", "write", "read"],
  learner: ["admin", "write", "learner"],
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

async function answer(route: Route, context: Context<{ Bindings: Env }>): Promise<Response> {
  const { env, req } = context;
  const params: Record<string, string> = req.param();
  const caller = await identify(env, req.header("authorization"));
  authorise(caller, route.access, params.bank);
  for (const name in params) validate(idSchema, params[name], [name]);
  const needsBank = params.bank !== undefined && !route.makesBank;
  const bank = needsBank ? await findBank(env, params.bank) : undefined;
  if (needsBank && !bank)
    throw new Problem(404, `There is no bank ${JSON.stringify(params.bank)}. Make it with PUT /v1/banks/{bank}.`);
  const query = route.query && validate(route.query, req.query());
  const body = route.body && validate(route.body, await readBody(context));
  const reply = await route.handle({ env, caller, params, body, query, bank: bank!, context });
  if (reply instanceof Response) return reply;
  return route.reply ? Response.json(reply) : new Response(null, { status: 204 });
}

/** Serves these routes, and answers 405 to any other method on their paths. */
export function mount(app: App, routes: Route[]): void {
  for (const [path, alike] of Map.groupBy(routes, (route) => route.path)) {
    const allow = alike.map(({ method }) => method.toUpperCase());
    app.all(path.replace(/\{(\w+)\}/g, ":$1"), async (context) => {
      const route = alike[allow.indexOf(context.req.method === "HEAD" ? "GET" : context.req.method)];
      try {
        return await withCors(context, () => (route ? answer(route, context) : refuseMethod(allow)));
      } finally {
        const { raw } = context.req;
        if (!raw.bodyUsed && raw.body) await drain(raw.body);
      }
    });
  }
}

function refuseMethod(allow: string[]): Response {
  const reply = problemReply(new Problem(405, `This path takes ${allow.join(", ")}.`));
  reply.headers.set("allow", allow.join(", "));
  return reply;
}
