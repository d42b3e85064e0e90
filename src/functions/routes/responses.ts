import * as z from "zod";
import {
  receiptSchema,
  responseCheckSchema,
  responseNameSchema,
  responsePageSchema,
  responseQuerySchema,
  sendingQuerySchema,
  voidReceiptSchema,
} from "../../api/responses.ts";
import { responseSchema } from "../../records/response.ts";
import { batchSchema, oneOrMany } from "../http/read-body.ts";
import { route } from "../http/route.ts";
import { voidResponses } from "./correct.ts";
import { gather, shardFor } from "./sharding.ts";
import { checkResponses, takeResponses } from "./take-responses.ts";

const path = "/v1/banks/{bank}/responses";

export const responseRoutes = [
  route({
    method: "post",
    path,
    summary: "Record responses. They are on disk before the reply, and sending one again never counts twice",
    access: "learner",
    viaShards: true,
    query: sendingQuerySchema,
    body: batchSchema,
    documentedBody: oneOrMany(responseSchema),
    reply: receiptSchema,
    handle: (call) =>
      takeResponses(call, call.body, { replace: call.query.replace === "true", importId: call.query.import }),
  }),
  route({
    method: "post",
    path: `${path}/void`,
    summary: "Have responses stop counting. They are still listed, and sending one with `replace` brings it back",
    access: "write",
    body: batchSchema,
    documentedBody: oneOrMany(responseNameSchema),
    reply: voidReceiptSchema,
    handle: (call) => voidResponses(call, call.body),
  }),
  route({
    method: "post",
    path: `${path}/check`,
    summary: "Say what would become of each response, and store nothing",
    access: "read",
    query: sendingQuerySchema.pick({ replace: true }),
    body: batchSchema,
    documentedBody: oneOrMany(responseSchema),
    reply: z.object({ checks: z.array(responseCheckSchema) }),
    handle: async (call) => ({ checks: await checkResponses(call, call.body, call.query.replace === "true") }),
  }),
  route({
    method: "get",
    path,
    summary: "List stored responses, each learner's in order",
    access: "read",
    query: responseQuerySchema,
    reply: responsePageSchema,
    async handle({ env, bank, query }) {
      const { learner, item } = query;
      if (learner !== undefined) {
        const after = parseInt(query.cursor || "0");
        const page = await shardFor(env, bank, learner).responses(after, query.limit, { learner, item });
        return { responses: page.entries, cursor: page.more ? String(page.after) : null };
      }
      const { entries, cursor } = await gather(env, bank, query, (shard, after, limit) =>
        shard.responses(after, limit, { item }),
      );
      return { responses: entries, cursor };
    },
  }),
];
