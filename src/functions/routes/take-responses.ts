import type { Receipt, ResponseCheck } from "../../api/responses.ts";
import { outcomeFault } from "../../records/outcome.ts";
import { responseSchema, type LearnerResponse } from "../../records/response.ts";
import type { Caller } from "../http/caller.ts";
import { countResponses } from "../http/metrics.ts";
import type { Call } from "../http/route.ts";
import { check } from "../../api/validate.ts";
import { Problem } from "../../api/problem.ts";
import type { Refusal } from "../shard/intake.ts";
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
const FIELDS = new Set(Object.keys(responseSchema.shape));
const MOST_IGNORED = 20;

/** The names in these responses, as they were sent, that are no field of a response. Undefined if there are none. */
export function ignoredFields(responses: unknown[]): string[] | undefined {
  const ignored = new Set<string>();
  for (const response of responses) {
    if (typeof response !== "object" || Array.isArray(response)) continue;
    for (const name in response) if (!FIELDS.has(name) && ignored.size < MOST_IGNORED) ignored.add(name.slice(0, 100));
  }
  return ignored.size > 0 ? [...ignored] : undefined;
}

/** Why this caller cannot have this well-formed response recorded, if there is a reason. */
export function refusalOf(response: LearnerResponse, caller: Caller): Refusal | undefined {
  if (caller.scope === "learner") {
    const field = Object.keys(response).find((name) => !TOKEN_FIELDS.has(name));
    if (field)
      return { status: 403, detail: `${field}: a learner token can only send an answer, which Itemwise grades.` };
    if (response.learner !== caller.learner)
      return { status: 403, detail: "learner: this token is for another learner." };
    if (response.session !== undefined && response.session !== caller.session)
      return { status: 403, detail: "session: this token is not for that session." };
  }
  if (response.void) return { status: 422, detail: "void: this response no longer counts. Leave it out." };
  if (response.id === undefined && response.at === undefined)
    return { status: 422, detail: "id: a response needs an id or an at, so that sending it again cannot count twice." };
  const fault = outcomeFault(response);
  return fault === undefined ? undefined : { status: 422, detail: fault };
}

/** Records a batch. A bad response is named in the receipt, and the others are taken all the same. */
export async function takeResponses(
  { env, bank, caller }: Call<unknown, unknown>,
  batch: unknown[],
  sending: Sending = {},
): Promise<Receipt> {
  const receipt: Receipt = {
    accepted: 0,
    duplicates: 0,
    replaced: sending.replace ? 0 : undefined,
    rejected: [],
    ignored: ignoredFields(batch),
  };
  const token = caller.scope === "learner";
  if (token && (sending.replace || sending.importId !== undefined))
    throw new Problem(403, "A learner token cannot replace or import responses. That needs a write key.");
  const responses = batch.map((given, index) => {
    const { data, fault } = check(responseSchema, token ? { learner: caller.learner, ...(given as object) } : given);
    if (data && token) data.session ??= caller.session;
    const detail = data ? refusalOf(data, caller)?.detail : fault;
    if (detail === undefined) return data;
    receipt.rejected.push({ index, detail });
    return undefined;
  });
  await scatter(env, bank, responses, async (shard, part, positions) => {
    for (const [index, verdict] of (await shard.respond(routingFor(bank, caller), part, sending)).entries()) {
      if (typeof verdict === "number") receipt.accepted++;
      else if (verdict === "duplicate") receipt.duplicates++;
      else if (verdict === "replaced") receipt.replaced!++;
      else receipt.rejected.push({ index: positions[index], detail: verdict.detail });
    }
  });
  receipt.rejected.sort((a, b) => a.index - b.index);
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
  const checks: ResponseCheck[] = [];
  const responses = batch.map((given, index) => {
    const { data, fault } = check(responseSchema, given);
    checks[index] = { status: "refused", detail: data ? refusalOf(data, caller)?.detail : fault };
    return checks[index].detail === undefined ? data : undefined;
  });
  await scatter(env, bank, responses, async (shard, part, positions) => {
    for (const [index, found] of (await shard.check(routingFor(bank, caller), part, replace)).entries())
      checks[positions[index]] = found;
  });
  return checks;
}
