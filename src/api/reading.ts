/** Checks what callers send, and fills in the receipts that they get back. The routes and the library both call it. */
import { itemSchema, type Item } from "../records/item.ts";
import { outcomeFault } from "../records/outcome.ts";
import { responseSchema, type LearnerResponse } from "../records/response.ts";
import { itemPatchSchema, itemViewSchema, type ItemPatch } from "./items.ts";
import type { NextRequest } from "./next.ts";
import { Problem } from "./problem.ts";
import { responseNameSchema, type Receipt, type ResponseName, type VoidReceipt } from "./responses.ts";
import { check, noSuchField, validate } from "./validate.ts";

export interface Refusal {
  status: 403 | 409 | 422;
  detail: string;
}

/** The score of a response that was accepted, or else why it was not. */
export type Verdict = number | "duplicate" | "replaced" | Refusal;

export type VoidVerdict = "voided" | "duplicate" | "unknown";

/** A further check of a response, for a caller who may not send just any. */
type Restriction = (response: LearnerResponse) => Refusal | undefined;

const UNKNOWN = "The bank has no response with this learner, item and id.";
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

/** Fields that will not be stored. An item that was read back may be sent again with its estimates. */
function strayFields(item: object): string[] {
  const { shape } = "submitted" in item ? itemViewSchema : itemSchema;
  return Object.keys(item).filter((field) => !Object.hasOwn(shape, field));
}

/** Items to save. One that is faulty stops them all. */
export function readItems(batch: unknown[]): { items: Item[]; ignored?: string[] } {
  const items = batch.map((item, index) => validate(itemSchema, item, batch.length > 1 ? [index] : []));
  const ignored = [...new Set((batch as object[]).flatMap(strayFields))].slice(0, MOST_IGNORED);
  return { items, ignored: ignored.length > 0 ? ignored : undefined };
}

export function readPatch(given: object): ItemPatch {
  const [stray] = strayFields(given);
  if (stray !== undefined) throw new Problem(422, `${noSuchField(stray, Object.keys(itemPatchSchema.shape))}.`);
  return validate(itemPatchSchema, given);
}

/** Why a well-formed response cannot be recorded, if there is a reason. */
function refusalOf(response: LearnerResponse): Refusal | undefined {
  if (response.void) return { status: 422, detail: "void: this response no longer counts. Leave it out." };
  if (response.id === undefined && response.at === undefined)
    return { status: 422, detail: "id: a response needs an id or an at, so that sending it again cannot count twice." };
  const fault = outcomeFault(response);
  return fault === undefined ? undefined : { status: 422, detail: fault };
}

/** A batch's responses, and its receipt so far. A faulty one is named in the receipt, and leaves a gap. */
export function readResponses(
  batch: unknown[],
  replace = false,
  restriction?: Restriction,
): { responses: (LearnerResponse | undefined)[]; receipt: Receipt } {
  const receipt: Receipt = {
    accepted: 0,
    duplicates: 0,
    replaced: replace ? 0 : undefined,
    rejected: [],
    ignored: ignoredFields(batch),
  };
  const responses = batch.map((given, index) => {
    const { data, fault } = check(responseSchema, given);
    const detail = data ? (restriction?.(data) ?? refusalOf(data))?.detail : fault;
    if (detail === undefined) return data;
    receipt.rejected.push({ index, detail });
    return undefined;
  });
  return { responses, receipt };
}

/** Counts what became of the responses at these positions of a batch. */
export function addVerdicts(receipt: Receipt, verdicts: Verdict[], positions: number[]): void {
  for (const [index, verdict] of verdicts.entries()) {
    if (typeof verdict === "number") receipt.accepted++;
    else if (verdict === "duplicate") receipt.duplicates++;
    else if (verdict === "replaced") receipt.replaced!++;
    else receipt.rejected.push({ index: positions[index], detail: verdict.detail });
  }
  receipt.rejected.sort((a, b) => a.index - b.index);
}

/** The responses that a batch would void, and its receipt so far. */
export function readNames(batch: unknown[]): { names: (ResponseName | undefined)[]; receipt: VoidReceipt } {
  const receipt: VoidReceipt = { voided: 0, duplicates: 0, rejected: [] };
  const names = batch.map((given, index) => {
    const { data, fault } = check(responseNameSchema, given);
    if (fault !== undefined) receipt.rejected.push({ index, detail: fault });
    return data;
  });
  return { names, receipt };
}

export function addVoidVerdicts(receipt: VoidReceipt, verdicts: VoidVerdict[], positions: number[]): void {
  for (const [index, verdict] of verdicts.entries()) {
    if (verdict === "unknown") receipt.rejected.push({ index: positions[index], detail: UNKNOWN });
    else receipt[verdict === "voided" ? "voided" : "duplicates"]++;
  }
  receipt.rejected.sort((a, b) => a.index - b.index);
}

/** Takes a request for `next` apart. Its response has its learner and its session, and lends them if the request has none. */
export function readTurn(
  { response: given, learner = given?.learner, ...request }: NextRequest,
  restriction?: Restriction,
): { learner: string; request: NextRequest; response?: LearnerResponse } {
  if (learner === undefined) throw new Problem(422, "learner: it is missing. Say whose next item this is.");
  const response = given && { learner, ...given };
  if (response) {
    if (request.session !== undefined) response.session ??= request.session;
    const refusal = restriction?.(response) ?? refusalOf(response);
    if (refusal) throw new Problem(refusal.status, `response: ${refusal.detail}`);
    if (response.learner !== learner)
      throw new Problem(422, "response.learner: it is not the learner who is asking. Leave it out.");
    request.session ??= response.session;
  }
  return { learner, request, response };
}
