import { learnerOfAccount } from "../../formats/events/account.ts";
import type { numberRepeats } from "../../formats/number-repeats.ts";
import type { FileResponse } from "../../formats/read.ts";
import type { Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { ImportPlan } from "./plan.ts";

export type Numbering = ReturnType<typeof numberRepeats>;
type Decided = Pick<ImportPlan, "matched" | "choices" | "home_page">;

function bankIds({ matched }: Decided): (id: string) => string {
  const ids = new Map(matched.map(({ from, to }) => [from, to]));
  return ids.size === 0 ? (id) => id : (id) => ids.get(id) ?? id;
}

/** A file's items under the ids that they have in the bank. */
export function outgoingItems(items: Item[], plan: Decided): Item[] {
  const bankId = bankIds(plan);
  return items.map((item) => ({ ...item, id: bankId(item.id) }));
}

/** Whether nothing but its place among its learner's rows identifies a response. */
export function isUndated({ id, at }: LearnerResponse): boolean {
  return at === undefined && /^#\d+$/.test(id ?? "");
}

/** A file's responses as the bank will get them, in full batches: joined to its items, and with their repeats numbered. */
export async function* outgoingResponses(
  batches: AsyncIterable<FileResponse[]>,
  plan: Decided,
  number: Numbering,
): AsyncGenerator<FileResponse[]> {
  const bankId = bankIds(plan);
  const { retake } = plan.choices;
  let waiting: FileResponse[] = [];
  for await (const batch of batches) {
    for (const response of number(batch)) {
      response.item = bankId(response.item);
      const { account } = response;
      if (account) response.learner = learnerOfAccount(account, (plan.home_page ??= account.homePage));
      if (retake && isUndated(response)) response.id = retake + response.id;
      if (waiting.push(response) < LIMITS.batch) continue;
      yield waiting;
      waiting = [];
    }
  }
  if (waiting.length > 0) yield waiting;
}

/** Handles one batch at a time, which keeps each learner's responses in order, and reads the next batch meanwhile. */
export async function inTurn(
  batches: AsyncIterable<FileResponse[]>,
  handle: (batch: FileResponse[]) => Promise<void>,
): Promise<void> {
  let handling = Promise.resolve();
  try {
    for await (const batch of batches) {
      await handling;
      handling = handle(batch);
      handling.catch(() => {});
    }
  } finally {
    await handling;
  }
}

export function withoutPlace({
  line: _line,
  split: _split,
  account: _account,
  ...response
}: FileResponse): LearnerResponse {
  return response;
}
