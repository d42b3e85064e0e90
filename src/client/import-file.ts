import { hash53 } from "../records/hash.ts";
import { numberRepeats } from "../formats/number-repeats.ts";
import type { Contents, FileResponse } from "../formats/read.ts";
import type { Item } from "../records/item.ts";
import { InputError } from "../records/input-error.ts";
import { LIMITS } from "../records/limits.ts";
import type { BankClient } from "./bank.ts";
import { outgoingItems, outgoingResponses, withoutPlace } from "./import/outgoing.ts";
import { MOST_REJECTIONS, type ImportPlan, type Rejection } from "./import/plan.ts";

export { describePlan } from "./import/describe-plan.ts";
export { planImport, type PlanOptions } from "./import/plan-import.ts";
export type { ImportAnswer, ImportChoices, ImportPlan, ImportQuestion, ItemMatch } from "./import/plan.ts";

export interface ImportResult {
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
 * wrong file leaves nothing behind. Importing again adds only what is new. `plan` is what `planImport` gave for this file.
 */
export async function importFile(
  file: Contents,
  open: () => Promise<BankClient>,
  onProgress: (records: number) => void,
  plan: Pick<ImportPlan, "matched" | "choices" | "questions" | "home_page"> = {
    matched: [],
    choices: {},
    questions: [],
  },
  number = numberRepeats(),
): Promise<ImportResult> {
  if (plan.questions.length > 0) throw new InputError(plan.questions[0].text);
  const result: ImportResult = { kind: file.kind, accepted: 0, duplicates: 0, rejected: 0, rejections: [] };
  if (file.kind === "responses") {
    const described = (): Item[] => outgoingItems(file.items, plan);
    const adopting = async (): Promise<BankClient> => {
      const bank = await open();
      if (plan.home_page && !(await bank.status()).xapi_home_page)
        await bank.configure({ xapi_home_page: plan.home_page });
      return bank;
    };
    await importResponses(outgoingResponses(file.batches, plan, number), described, adopting, result, onProgress);
    return result;
  }
  const count = (file.kind === "items" ? file.items : file.learners).length;
  if (count === 0) return result;
  const bank = await open();
  const kept = new Set<string>();
  if (file.kind === "items" && plan.choices.add)
    for await (const { id, submitted } of bank.items()) if (submitted) kept.add(id);
  for (let start = 0; start < count; start += LIMITS.batch) {
    const end = start + LIMITS.batch;
    if (file.kind === "learners") result.accepted += await bank.startLearners(file.learners.slice(start, end));
    else {
      const items = outgoingItems(file.items.slice(start, end), plan).filter(({ id }) => !kept.has(id));
      const { created, updated } = await bank.submit(items);
      result.accepted += created + updated;
    }
    onProgress(Math.min(end, count));
  }
  result.duplicates = count - result.accepted;
  return result;
}

async function importResponses(
  batches: AsyncIterable<FileResponse[]>,
  described: () => Item[],
  open: () => Promise<BankClient>,
  result: ImportResult,
  onProgress: (records: number) => void,
): Promise<void> {
  // By hash, as an id cut from the file's text would keep its whole chunk in memory.
  const named = new Set<number>();
  let bank: BankClient | undefined;
  const send = async (batch: FileResponse[]): Promise<void> => {
    bank ??= await open();
    const receipt = await bank.respond(batch.map(withoutPlace));
    result.accepted += receipt.accepted;
    result.duplicates += receipt.duplicates;
    result.rejected += receipt.rejected.length;
    const room = MOST_REJECTIONS - result.rejections.length;
    for (const { index, detail } of receipt.rejected.slice(0, room))
      result.rejections.push({ line: batch[index].line, detail });
    onProgress(result.accepted + result.duplicates + result.rejected);
  };

  // One request at a time keeps each learner's responses in order; the next batch is read while it is under way.
  let sending = Promise.resolve();
  try {
    for await (const batch of batches) {
      for (const { item } of batch) named.add(hash53(item));
      await sending;
      sending = send(batch);
      sending.catch(() => {});
    }
  } finally {
    await sending;
  }
  if (!bank) return;

  // A log's items become servable. What the log says of them never overwrites an item that was submitted.
  const fresh = new Map(described().map((item) => [item.id, item]));
  const items: Item[] = [];
  for await (const { id, submitted } of bank.items())
    if (!submitted && named.has(hash53(id))) items.push(fresh.get(id) ?? { id });
  await bank.submit(items);
}
