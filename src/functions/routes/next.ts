import * as z from "zod";
import { nextReplySchema, nextRequestSchema, type NextReply, type NextRequest } from "../../api/next.ts";
import { ignoredFields, readTurn } from "../../api/reading.ts";
import { countResponses } from "../http/metrics.ts";
import { route } from "../http/route.ts";
import type { TokenClaims } from "../http/token.ts";
import { validate } from "../../api/validate.ts";
import { Problem } from "../../api/problem.ts";
import { routingFor, shardFor } from "./sharding.ts";
import { tokenRefusal } from "./take-responses.ts";

/** A token's request, held to its learner, its session and one item of Itemwise's choosing. */
function confine(request: NextRequest, { learner, session }: TokenClaims): NextRequest {
  const refuse = (detail: string): never => {
    throw new Problem(403, detail);
  };
  if ((request.learner ?? learner) !== learner) refuse("learner: this token is for another learner.");
  if ((request.session ?? session) !== session) refuse("session: this token is not for that session.");
  if ((request.count ?? 1) > 1) refuse("count: a learner token gets one item at a time.");
  if (request.candidates || request.exclude) refuse("candidates, exclude: a learner token cannot choose its items.");
  if (request.at !== undefined || request.target_success !== undefined)
    refuse("at, target_success: a learner token cannot set the time or the target.");
  return { ...request, learner, session };
}

/** A token learns whether an answer was right in practice and what is mastered, and nothing of how a test is going. */
function withoutStatistics({
  items,
  done,
  session,
  response,
  mastered,
  reason,
  next_review_at,
  ignored,
}: NextReply): NextReply {
  return {
    items,
    done,
    ...(reason === "all_mastered" && { reason, next_review_at }),
    mastered,
    ignored,
    session,
    response: response && session !== undefined ? { duplicate: response.duplicate } : response,
  };
}

export const nextRoute = route({
  method: "post",
  path: "/v1/banks/{bank}/next",
  summary: "Choose a learner's next item, after recording their last response if it is given",
  access: "learner",
  viaShards: true,
  body: z.unknown(),
  documentedBody: nextRequestSchema,
  reply: nextReplySchema,
  async handle({ env, bank, caller, body: sent }) {
    const body = validate(nextRequestSchema, sent);
    const token = caller.scope === "learner";
    const { learner, request, response } = token
      ? readTurn(confine(body, caller), (response) => tokenRefusal(response, caller))
      : readTurn(body);
    const reply = await shardFor(env, bank, learner).next(routingFor(bank, caller), learner, request, response);
    if (reply.response) countResponses(reply.response.duplicate ? "duplicate" : "accepted");
    if (response) reply.ignored = ignoredFields([(sent as NextRequest).response]);
    return token ? withoutStatistics(reply) : reply;
  },
});
