import { sessionPageSchema, sessionQuerySchema, sessionViewSchema } from "../../api/sessions.ts";
import { route } from "../http/route.ts";
import { noSuchSession } from "../../api/problem.ts";
import { gather, shardFor } from "./sharding.ts";

export const sessionRoutes = [
  route({
    method: "get",
    path: "/v1/banks/{bank}/sessions",
    summary: "List tests with their scores and decisions",
    access: "read",
    query: sessionQuerySchema,
    reply: sessionPageSchema,
    async handle({ env, bank, query }) {
      const { entries, cursor } = await gather(env, bank, query, (shard, after, limit) =>
        shard.sessions(after, limit, query.session),
      );
      return { sessions: entries, cursor };
    },
  }),
  route({
    method: "get",
    path: "/v1/banks/{bank}/learners/{id}/sessions/{session}",
    summary: "A test's record, from which its score can be recomputed",
    access: "read",
    reply: sessionViewSchema,
    async handle({ env, bank, params }) {
      const session = await shardFor(env, bank, params.id).session(params.id, params.session);
      if (!session) throw noSuchSession();
      return session;
    },
  }),
];
