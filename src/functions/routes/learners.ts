import { sum } from "../../maths/statistics.ts";
import { importQuerySchema } from "../../api/imports.ts";
import {
  cohortListSchema,
  learnerHistorySchema,
  learnerPageSchema,
  learnerPatchSchema,
  learnerQuerySchema,
  learnersStartedSchema,
  learnerStartSchema,
  learnerViewSchema,
  mergedSchema,
  mergeSchema,
  momentQuerySchema,
  predictionsSchema,
  predictRequestSchema,
} from "../../api/learners.ts";
import { LIMITS } from "../../records/limits.ts";
import { batchSchema, oneOrMany } from "../http/read-body.ts";
import { route } from "../http/route.ts";
import { validate } from "../../api/validate.ts";
import { shardsOf } from "../objects.ts";
import { noSuchLearner, Problem } from "../../api/problem.ts";
import { mergeLearners } from "./correct.ts";
import { gather, routingFor, scatter, shardFor } from "./sharding.ts";

const path = "/v1/banks/{bank}/learners";

function timeOf(at: string | undefined): number {
  return at === undefined ? Date.now() : Date.parse(at);
}

function known<View>(view: View | undefined): View {
  if (!view) throw noSuchLearner();
  return view;
}

export const learnerRoutes = [
  route({
    method: "get",
    path,
    summary: "List learners with their abilities, or a cohort with its table by topic",
    access: "read",
    query: learnerQuerySchema,
    reply: learnerPageSchema,
    async handle({ env, bank, query }) {
      const { cohort, limit = cohort === undefined && !query.topics ? 100 : LIMITS.batch } = query;
      const at = timeOf(query.at);
      const { entries, cursor } = await gather(env, bank, { ...query, limit }, (shard, after, most) =>
        shard.learners(after, most, query, at),
      );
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
    summary: "A learner's ability, and mastery by topic. In practice, a token can read its own learner's",
    access: "own",
    query: momentQuerySchema,
    reply: learnerViewSchema,
    async handle({ env, bank, caller, params: { id }, query }) {
      if (caller.scope === "learner" && caller.learner !== id)
        throw new Problem(403, "This token is for another learner.");
      return known(await shardFor(env, bank, id).learner(routingFor(bank, caller), id, timeOf(query.at)));
    },
  }),
  route({
    method: "patch",
    path: `${path}/{id}`,
    summary: "Set the cohorts that a learner is in",
    access: "write",
    body: learnerPatchSchema,
    reply: learnerViewSchema,
    handle: ({ env, bank, caller, params: { id }, body }) =>
      shardFor(env, bank, id).enrol(routingFor(bank, caller), id, body.cohorts),
  }),
  route({
    method: "get",
    path: `${path}/{id}/history`,
    summary: "A learner's ability and mastery over time, under today's estimates",
    access: "read",
    reply: learnerHistorySchema,
    handle: async ({ env, bank, params: { id } }) => known(await shardFor(env, bank, id).history(id)),
  }),
  route({
    method: "get",
    path: "/v1/banks/{bank}/cohorts",
    summary: `List the first ${LIMITS.batch} cohorts by name, with their sizes`,
    access: "read",
    reply: cohortListSchema,
    async handle({ env, bank }) {
      const parts = await Promise.all(shardsOf(env, bank).map((shard) => shard.cohorts(LIMITS.batch)));
      const sizes = new Map<string, number>();
      for (const [cohort, learners] of parts.flat()) sizes.set(cohort, (sizes.get(cohort) ?? 0) + learners);
      const names = [...sizes.keys()].sort().slice(0, LIMITS.batch);
      return { cohorts: names.map((cohort) => ({ cohort, learners: sizes.get(cohort)! })) };
    },
  }),
  route({
    method: "post",
    path: "/v1/banks/{bank}/predict",
    summary: "The chance that each learner answers each item correctly. Nothing is stored",
    access: "read",
    body: predictRequestSchema,
    reply: predictionsSchema,
    async handle({ env, bank, body }) {
      const at = timeOf(body.at);
      const predictions = body.pairs.map(() => ({ p_correct: NaN }));
      await scatter(env, bank, body.pairs, async (shard, part, positions) => {
        for (const [index, p] of (await shard.predict(part, at)).entries()) predictions[positions[index]].p_correct = p;
      });
      return { predictions };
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
