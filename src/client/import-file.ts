import type { Receipt } from "../api/responses.ts";
import { hash53 } from "../records/hash.ts";
import { numberRepeats } from "../formats/number-repeats.ts";
import type { Contents, FileResponse } from "../formats/read.ts";
import type { Item } from "../records/item.ts";
import { InputError } from "../records/input-error.ts";
import { LIMITS } from "../records/limits.ts";
import type { BankClient } from "./bank.ts";
import { inTurn, outgoingItems, outgoingResponses, withoutPlace, type Numbering } from "./import/outgoing.ts";
import { MOST_REJECTIONS, type ImportPlan, type Rejection } from "./import/plan.ts";
import { newId } from "./response-ids.ts";

export { describePlan } from "./import/describe.ts";
export { planImport, type PlanOptions } from "./import/plan-import.ts";
export type { ImportAnswer, ImportChoices, ImportPlan, ImportQuestion } from "./import/plan.ts";

/** Short enough to type. */
const ID_LENGTH = 10;

export interface ImportResult {
  /** The id to undo it by, if it changed any record. */
  import?: string;
  kind: Contents["kind"];
  /** Records that were new to the bank, or changed. */
  accepted: number;
  duplicates: number;
  rejected: number;
  /** The first few of the rejected. */
  rejections: Rejection[];
}

/**
 * Sends a file's records to a bank. `open` makes the bank; it is called only once the file has given a record, so that a
 * wrong file leaves nothing behind. Importing again adds only what is new. `plan` is what `planImport` gave for this file,
 * and `name` is how the bank's list of imports shows it. The first `stored` responses are not sent, as a plan made a moment
 * ago has found them in the bank.
 */
export async function importFile(
  file: Contents,
  open: () => Promise<BankClient>,
  onProgress: (records: number) => void,
  plan: Pick<ImportPlan, "matched" | "choices" | "questions" | "home_page"> & Partial<Pick<ImportPlan, "renamed">> = {
    matched: [],
    choices: {},
    questions: [],
  },
  { name, stored = 0, number = numberRepeats() }: { name?: string; stored?: number; number?: Numbering } = {},
): Promise<ImportResult> {
  if (plan.questions.length > 0) throw new InputError(plan.questions[0].text);
  const result: ImportResult = { kind: file.kind, accepted: 0, duplicates: 0, rejected: 0, rejections: [] };
  const importId = newId().slice(0, ID_LENGTH);
  let bank: BankClient | undefined;
  const begin = async (): Promise<BankClient> => {
    bank = await open();
    await bank.noteImport(importId, { file: name?.slice(-LIMITS.idLength), kind: file.kind });
    if (plan.home_page && file.kind === "responses" && !(await bank.status()).xapi_home_page)
      await bank.configure({ xapi_home_page: plan.home_page });
    if (plan.choices.replace) for (const { from, to } of plan.renamed ?? []) await bank.merge(to, from);
    return bank;
  };
  const sending = { open: begin, importId, replace: plan.choices.replace, stored, result, onProgress };
  if (file.kind === "responses")
    await importResponses(
      outgoingResponses(file.batches, plan, number),
      () => outgoingItems(file.items, plan),
      sending,
    );
  else await importList(file, plan, sending);
  if (file.kind === "responses" && file.voids?.length) await voidStatements(bank ?? (await begin()), file.voids);
  const renamed = (plan.choices.replace && plan.renamed?.length) || 0;
  await bank?.noteImport(importId, { changed: result.accepted + renamed });
  return result.accepted > 0 ? { ...result, import: importId } : result;
}

interface Sending {
  open: () => Promise<BankClient>;
  importId: string;
  replace?: boolean;
  stored: number;
  result: ImportResult;
  onProgress: (records: number) => void;
}

/** They go last, as a file may have a voiding statement before the one that it voids. */
async function voidStatements(bank: BankClient, ids: string[]): Promise<void> {
  const verb = { id: "http://adlnet.gov/expapi/verbs/voided" };
  const statements = ids.map((id) => ({ actor: {}, verb, object: { objectType: "StatementRef", id } }));
  for (let start = 0; start < ids.length; start += LIMITS.batch)
    await bank.send("POST", "/xapi/statements", statements.slice(start, start + LIMITS.batch));
}

async function importList(
  file: Exclude<Contents, { kind: "responses" }>,
  plan: Pick<ImportPlan, "matched" | "choices">,
  { open, importId, result, onProgress }: Sending,
): Promise<void> {
  const count = (file.kind === "items" ? file.items : file.learners).length;
  if (count === 0) return;
  const bank = await open();
  const kept = new Set<string>();
  if (file.kind === "items" && plan.choices.add)
    for await (const { id, submitted } of bank.items()) if (submitted) kept.add(id);
  for (let start = 0; start < count; start += LIMITS.batch) {
    const end = start + LIMITS.batch;
    if (file.kind === "learners")
      result.accepted += await bank.startLearners(file.learners.slice(start, end), { importId });
    else {
      const items = outgoingItems(file.items.slice(start, end), plan).filter(({ id }) => !kept.has(id));
      const { created, updated } = await bank.submit(items, { importId });
      result.accepted += created + updated;
    }
    onProgress(Math.min(end, count));
  }
  result.duplicates = count - result.accepted;
}

async function importResponses(
  batches: AsyncIterable<FileResponse[]>,
  described: () => Item[],
  { open, importId, replace, stored, result, onProgress }: Sending,
): Promise<void> {
  // By hash, as an id cut from the file's text would keep its whole chunk in memory.
  const named = new Set<number>();
  let bank: BankClient | undefined;
  const send = async (batch: FileResponse[]): Promise<void> => {
    bank ??= await open();
    for (const { item } of batch) named.add(hash53(item));
    const isStored = result.accepted + result.duplicates + result.rejected + batch.length <= stored;
    const receipt: Receipt = isStored
      ? { accepted: 0, duplicates: batch.length, rejected: [] }
      : await bank.respond(batch.map(withoutPlace), { importId, replace });
    result.accepted += receipt.accepted + (receipt.replaced ?? 0);
    result.duplicates += receipt.duplicates;
    result.rejected += receipt.rejected.length;
    const room = MOST_REJECTIONS - result.rejections.length;
    for (const { index, detail } of receipt.rejected.slice(0, room))
      result.rejections.push({ line: batch[index].line, detail });
    onProgress(result.accepted + result.duplicates + result.rejected);
  };

  await inTurn(batches, send);
  if (!bank) return;

  // A log's items become servable. What the log says of them never overwrites an item that was submitted.
  const fresh = new Map(described().map((item) => [item.id, item]));
  const items: Item[] = [];
  for await (const { id, submitted } of bank.items())
    if (!submitted && named.has(hash53(id))) items.push(fresh.get(id) ?? { id });
  await bank.submit(items, { importId });
}
