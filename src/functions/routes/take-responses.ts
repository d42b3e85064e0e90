import { Problem } from "../../api/problem.ts";
import { addVerdicts, readResponses, type Refusal } from "../../api/reading.ts";
import type { Receipt, ResponseCheck } from "../../api/responses.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { countResponses } from "../http/metrics.ts";
import type { Call } from "../http/route.ts";
import type { TokenClaims } from "../http/token.ts";
import type { Sending } from "../shard/shard.ts";
import { routingFor, scatter } from "./sharding.ts";

const TOKEN_FIELDS = new Set([
  "id",
  "learner",
  "item",
  "answer",
  "omitted",
  "time_ms",
  "at",
  "session",
  "hints",
  "attempt",
]);

/** Why a learner token cannot send this response, if there is a reason. */
export function tokenRefusal(response: LearnerResponse, token: TokenClaims): Refusal | undefined {
  const field = Object.keys(response).find((name) => !TOKEN_FIELDS.has(name));
  if (field)
    return { status: 403, detail: `${field}: a learner token can only send an answer, which Itemwise grades.` };
  if (response.learner !== token.learner) return { status: 403, detail: "learner: this token is for another learner." };
  if (response.session !== undefined && response.session !== token.session)
    return { status: 403, detail: "session: this token is not for that session." };
  return undefined;
}

/** Records a batch. A bad response is named in the receipt, and the others are taken all the same. */
export async function takeResponses(
  { env, bank, caller }: Call<unknown, unknown>,
  batch: unknown[],
  sending: Sending = {},
): Promise<Receipt> {
  const token = caller.scope === "learner";
  if (token && (sending.replace || sending.importId !== undefined))
    throw new Problem(403, "A learner token cannot replace or import responses. That needs a write key.");
  const { responses, receipt } = token
    ? readResponses(
        batch.map((given) => ({ learner: caller.learner, ...(given as object) })),
        false,
        (response) => tokenRefusal(Object.assign(response, { session: response.session ?? caller.session }), caller),
      )
    : readResponses(batch, sending.replace);
  await scatter(env, bank, responses, async (shard, part, positions) =>
    addVerdicts(receipt, await shard.respond(routingFor(bank, caller), part, sending), positions),
  );
  countResponses("accepted", receipt.accepted);
  countResponses("duplicate", receipt.duplicates);
  countResponses("rejected", receipt.rejected.length);
  return receipt;
}

/** What would become of each response of a batch. */
export async function checkResponses(
  { env, bank, caller }: Call<unknown, unknown>,
  batch: unknown[],
  replace: boolean,
): Promise<ResponseCheck[]> {
  const { responses, receipt } = readResponses(batch);
  const checks: ResponseCheck[] = [];
  for (const { index, detail } of receipt.rejected) checks[index] = { status: "refused", detail };
  await scatter(env, bank, responses, async (shard, part, positions) => {
    for (const [index, found] of (await shard.check(routingFor(bank, caller), part, replace)).entries())
      checks[positions[index]] = found;
  });
  return checks;
}
