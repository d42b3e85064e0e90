import * as z from "zod";
import { pageQuerySchema } from "../../api/page.ts";
import { receiptSchema, responseCheckSchema, responsePageSchema } from "../../api/responses.ts";
import { responseSchema } from "../../records/response.ts";
import { batchSchema, oneOrMany } from "../http/batch.ts";
import { route } from "../http/route.ts";
import { gather } from "./sharding.ts";
import { checkResponses, takeResponses } from "./take-responses.ts";

const path = "/v1/banks/{bank}/responses";

export const responseRoutes = [
  route({
    method: "post",
    path,
    summary: "Record responses. They are on disk before the reply, and sending one again never counts twice",
    access: "learner",
    viaShards: true,
    body: batchSchema,
    documentedBody: oneOrMany(responseSchema),
    reply: receiptSchema,
    handle: (call) => takeResponses(call, call.body),
  }),
  route({
    method: "post",
    path: `${path}/check`,
    summary: "Say what would become of each response, and store nothing",
    access: "read",
    body: batchSchema,
    documentedBody: oneOrMany(responseSchema),
    reply: z.object({ checks: z.array(responseCheckSchema) }),
    handle: async (call) => ({ checks: await checkResponses(call, call.body) }),
  }),
  route({
    method: "get",
    path,
    summary: "List stored responses, each learner's in order",
    access: "read",
    query: pageQuerySchema,
    reply: responsePageSchema,
    async handle({ env, bank, query }) {
      const { entries, cursor } = await gather(env, bank, query, (shard, after, limit) =>
        shard.responses(after, limit),
      );
      return { responses: entries, cursor };
    },
  }),
];
