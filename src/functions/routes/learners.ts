import { sum } from "../../maths/moments.ts";
import { importQuerySchema } from "../../api/imports.ts";
import {
  mergedSchema,
  mergeSchema,
  learnerPageSchema,
  learnersStartedSchema,
  learnerStartSchema,
  learnerViewSchema,
} from "../../api/learners.ts";
import { pageQuerySchema } from "../../api/page.ts";
import { batchSchema, oneOrMany } from "../http/batch.ts";
import { route } from "../http/route.ts";
import { validate } from "../http/validate.ts";
import { Problem } from "../problem.ts";
import { mergeLearners } from "./correct.ts";
import { gather, routingFor, scatter, shardFor } from "./sharding.ts";

const path = "/v1/banks/{bank}/learners";

export const learnerRoutes = [
  route({
    method: "get",
    path,
    summary: "List learners with their abilities",
    access: "read",
    query: pageQuerySchema,
    reply: learnerPageSchema,
    async handle({ env, bank, query }) {
      const { entries, cursor } = await gather(env, bank, query, (shard, after, limit) => shard.learners(after, limit));
      return { learners: entries, cursor };
    },
  }),
  route({
    method: "post",
    path,
    summary: "Start new learners from a known ability. Learners that the bank already has are left as they are",
    access: "write",
    query: importQuerySchema,
    body: batchSchema,
    documentedBody: oneOrMany(learnerStartSchema),
    reply: learnersStartedSchema,
    async handle({ env, bank, caller, body, query }) {
      const starts = body.map((start, index) => validate(learnerStartSchema, start, [index]));
      const counts = await scatter(env, bank, starts, (shard, part) =>
        shard.start(routingFor(bank, caller), part, query.import),
      );
      const created = sum(counts);
      return { created, unchanged: starts.length - created };
    },
  }),
  route({
    method: "get",
    path: `${path}/{id}`,
    summary: "A learner's ability, overall and by topic",
    access: "read",
    reply: learnerViewSchema,
    async handle({ env, bank, params }) {
      const learner = await shardFor(env, bank, params.id).learner(params.id);
      if (!learner) throw new Problem(404, "This bank has no such learner.");
      return learner;
    },
  }),
  route({
    method: "post",
    path: `${path}/{id}/merge`,
    summary: "Give this learner the responses and tests of another id, which then goes. It is safe to send again",
    access: "write",
    act: "learner.merged",
    body: mergeSchema,
    reply: mergedSchema,
    handle: (call) => mergeLearners(call, call.params.id, call.body.from),
  }),
  route({
    method: "delete",
    path: `${path}/{id}`,
    summary: "Erase a learner. Items keep the anonymous evidence",
    access: "write",
    act: "learner.erased",
    handle: ({ env, bank, params }) => shardFor(env, bank, params.id).erase(params.id),
  }),
];
