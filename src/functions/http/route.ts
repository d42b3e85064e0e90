import type { Context } from "hono";
import type * as z from "zod";
import type { BankEntry } from "../directory.ts";
import type { Env } from "../env.ts";
import type { Caller } from "./caller.ts";
import type { RequestLog } from "./request-log.ts";

/** The narrowest caller that a route admits. Keys and tokens are admitted to their own bank only. `own` admits read keys and tokens. */
export type Access = "admin" | "write" | "read" | "learner" | "own";

export interface Call<Body, Query> {
  env: Env;
  caller: Caller;
  params: Record<string, string>;
  body: Body;
  query: Query;
  /** The bank that the path names. */
  bank: BankEntry;
  context: Context;
  requestLog: RequestLog;
}

/** A route, from which both the handler and its OpenAPI entry are made. */
export interface Route<Body = unknown, Query = unknown, Reply = unknown> {
  method: "get" | "put" | "post" | "patch" | "delete";
  /** In OpenAPI's form, such as `/v1/banks/{bank}`. */
  path: string;
  summary: string;
  access: Access;
  /** Set where the bank in the path need not exist. The handler then gets no `bank`. */
  makesBank?: true;
  /** Set where the handler only calls shards, with a `Routing`. They check the caller again, so the directory is spared. */
  viaShards?: true;
  /** The name under which a call that succeeds goes into the record of administrative acts. */
  act?: string;
  body?: z.ZodType<Body>;
  /** What to document as the body, where the handler checks the parts itself. */
  documentedBody?: z.ZodType;
  query?: z.ZodType<Query>;
  /** The JSON reply. Without it the reply is 204, unless the handler returns a Response. */
  reply?: z.ZodType<Reply>;
  handle(call: Call<Body, Query>): Promise<NoInfer<Reply> | Response>;
}

/** Ties a handler's types to its schemas. */
export function route<Body = undefined, Query = undefined, Reply = void>(definition: Route<Body, Query, Reply>): Route {
  return definition;
}
