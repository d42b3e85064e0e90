import * as z from "zod";
import {
  estimatePageSchema,
  fedSchema,
  laneStatesSchema,
  LONGEST_WAIT_MS,
  changesSchema,
  offsetsSchema,
} from "../../api/stream.ts";
import { LIMITS } from "../../records/limits.ts";
import { packFrame, unpackFrame } from "../../api/frame.ts";
import { LANES } from "../../api/lanes.ts";
import { bankPart } from "../bank/parts.ts";
import type { Env } from "../env.ts";
import { route } from "../http/route.ts";
import { validate } from "../../api/validate.ts";
import { directoryOf, shardOf } from "../objects.ts";
import { Problem } from "../../api/problem.ts";

const whole = (most = Number.MAX_SAFE_INTEGER): z.ZodCoercedNumber => z.coerce.number().int().min(0).max(most);
const waitSchema = z.object({ cursor: z.string().default(""), wait_ms: whole(LONGEST_WAIT_MS).default(0) });

function requireKafka(env: Env): void {
  if (!env.ITEMWISE_KAFKA_BROKERS)
    throw new Problem(409, "The server folds evidence itself. Set ITEMWISE_KAFKA_BROKERS for it too, and restart it.");
}

function frameReply(header: unknown, numbers: Float64Array): Response {
  return new Response(packFrame(header, numbers), { headers: { "content-type": "application/octet-stream" } });
}

/** What `itemwise stream` calls. It names banks by uid, so that it never takes a bank for its deleted namesake. */
export const streamRoutes = [
  route({
    method: "get",
    path: "/v1/stream",
    summary: "For `itemwise stream`: wait until any bank changes",
    access: "admin",
    query: waitSchema,
    reply: changesSchema,
    handle({ env, query }) {
      requireKafka(env);
      return directoryOf(env).changes(query.cursor, query.wait_ms);
    },
  }),
  route({
    method: "get",
    path: "/v1/stream/{uid}",
    summary: "For `itemwise stream`: wait until a bank has new evidence, watermarks or estimates",
    access: "admin",
    query: waitSchema,
    reply: offsetsSchema,
    handle: ({ env, params, query }) => bankPart(env, params.uid, "stream").offsets(query.cursor, query.wait_ms),
  }),
  route({
    method: "get",
    path: "/v1/stream/{uid}/evidence",
    summary: "For `itemwise stream`: a shard's evidence after a sequence number, as a frame",
    access: "admin",
    query: z.object({ shard: whole(LIMITS.shards - 1), after: whole() }),
    async handle({ env, params, query }) {
      const { last, evidence } = await shardOf(env, params.uid, query.shard).outbox(query.after);
      return frameReply({ last }, evidence);
    },
  }),
  route({
    method: "get",
    path: "/v1/stream/{uid}/states",
    summary: "For `itemwise stream`: a lane's states and watermarks, as a frame",
    access: "admin",
    query: z.object({ epoch: z.string(), lane: whole(LANES - 1) }),
    async handle({ env, params, query }) {
      const { header, numbers } = await bankPart(env, params.uid, "stream").lane(query.epoch, query.lane);
      return frameReply(header, numbers);
    },
  }),
  route({
    method: "post",
    path: "/v1/stream/{uid}/states",
    summary: "For `itemwise stream`: hand back a frame of states. Older ones never replace newer ones",
    access: "admin",
    reply: fedSchema,
    async handle({ env, params, context }) {
      if (!(Number(context.req.header("content-length")) <= LIMITS.bodyBytes))
        throw new Problem(413, `Send a Content-Length of at most ${LIMITS.bodyBytes / 2 ** 20} MiB.`);
      const frame = unpackFrame(new Uint8Array(await context.req.arrayBuffer()));
      if (!frame) throw new Problem(400, "The body is not a frame of states.");
      const header = validate(laneStatesSchema, frame.header);
      return { behind: await bankPart(env, params.uid, "stream").feed({ header, numbers: frame.numbers }) };
    },
  }),
  route({
    method: "get",
    path: "/v1/stream/{uid}/estimates",
    summary: "For `itemwise stream`: the estimates that have moved since a version",
    access: "admin",
    query: z.object({ since: whole(), from: whole() }),
    reply: estimatePageSchema,
    handle: ({ env, params, query }) => bankPart(env, params.uid, "stream").estimates(query.since, query.from),
  }),
  route({
    method: "post",
    path: "/v1/stream/{uid}/epochs",
    summary: "For `itemwise stream`: end an epoch in which Kafka has lost evidence",
    access: "admin",
    query: z.object({ ending: z.string() }),
    handle: ({ env, params, query }) => bankPart(env, params.uid, "stream").renew(query.ending),
  }),
];
