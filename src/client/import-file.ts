import { hash53 } from "../records/hash.ts";
import { numberRepeats } from "../formats/number-repeats.ts";
import type { Contents, FileResponse } from "../formats/read.ts";
import type { Item } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import type { BankClient } from "./bank.ts";

export interface ImportResult {
  kind: Contents["kind"];
  /** Records that were new to the bank, or changed. */
  accepted: number;
  duplicates: number;
  rejected: number;
  /** The first few of the rejected. */
  rejections: { line: number; detail: string }[];
}

const MOST_REJECTIONS = 20;

/**
 * Sends a file's records to a bank. `open` makes the bank; it is called only once the file has given a record, so that a
 * wrong file leaves nothing behind. Importing again adds only what is new.
 */
export async function importFile(
  file: Contents,
  open: () => Promise<BankClient>,
  onProgress: (records: number) => void,
  number = numberRepeats(),
): Promise<ImportResult> {
  const result: ImportResult = { kind: file.kind, accepted: 0, duplicates: 0, rejected: 0, rejections: [] };
  if (file.kind === "responses") {
    await importResponses(regrouped(file.batches, number), file.items, open, result, onProgress);
    return result;
  }
  const count = (file.kind === "items" ? file.items : file.learners).length;
  if (count === 0) return result;
  const bank = await open();
  for (let start = 0; start < count; start += LIMITS.batch) {
    const end = start + LIMITS.batch;
    if (file.kind === "learners") result.accepted += await bank.startLearners(file.learners.slice(start, end));
    else {
      const { created, updated } = await bank.submit(file.items.slice(start, end));
      result.accepted += created + updated;
    }
    onProgress(Math.min(end, count));
  }
  result.duplicates = count - result.accepted;
  return result;
}

async function importResponses(
  batches: AsyncIterable<FileResponse[]>,
  described: Item[],
  open: () => Promise<BankClient>,
  result: ImportResult,
  onProgress: (records: number) => void,
): Promise<void> {
  // By hash, as an id cut from the file's text would keep its whole chunk in memory.
  const named = new Set<number>();
  let bank: BankClient | undefined;
  const send = async (batch: FileResponse[]): Promise<void> => {
    bank ??= await open();
    const receipt = await bank.respond(batch.map(({ line: _line, split: _split, ...response }) => response));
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
  const fresh = new Map(described.map((item) => [item.id, item]));
  const items: Item[] = [];
  for await (const { id, submitted } of bank.items())
    if (!submitted && named.has(hash53(id))) items.push(fresh.get(id) ?? { id });
  await bank.submit(items);
}

/** Numbers a file's repeats, and cuts it into full batches. */
async function* regrouped(
  batches: AsyncIterable<FileResponse[]>,
  number: ReturnType<typeof numberRepeats>,
): AsyncGenerator<FileResponse[]> {
  let waiting: FileResponse[] = [];
  for await (const batch of batches) {
    for (const response of number(batch)) {
      if (waiting.push(response) < LIMITS.batch) continue;
      yield waiting;
      waiting = [];
    }
  }
  if (waiting.length > 0) yield waiting;
}
