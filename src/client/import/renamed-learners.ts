import { hash53 } from "../../records/hash.ts";
import { scoreOf } from "../../records/outcome.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { BankClient } from "../bank.ts";
import type { ImportPlan } from "./plan.ts";

/** Names are mended by hand, in class lists. A file or a log longer than this is not searched for them. */
export const MOST_SEARCHED = 200_000;

/** Each learner's answers as one number, whatever their order. */
export class AnswerSheets {
  readonly sheets = new Map<string, number>();

  add(response: LearnerResponse): void {
    const { learner, item, at, answer } = response;
    const hash = hash53(`${item} ${at && Date.parse(at)} ${answer ?? scoreOf(response)}`);
    this.sheets.set(learner, ((this.sheets.get(learner) ?? 0) + (hash | 0)) | 0);
  }
}

/** Whether one name could be a slip for the other: they differ in a few neighbouring characters, and not only in a number. */
function isMisspelling(x: string, y: string): boolean {
  const [a, b] = [x, y].map((name) => name.toLowerCase().replace(/\d/g, ""));
  if (a === b) return x.toLowerCase() === y.toLowerCase();
  let [start, end] = [0, 0];
  while (start < a.length && a[start] === b[start]) start++;
  while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end > 1 && Math.max(a.length, b.length) - start - end <= 2;
}

/**
 * In a file that was imported before, the newcomers whose answers the bank has under a name that the file no longer has.
 * Where the bank has other classes too, a short quiz's answers agree by chance, so the names must also be alike.
 */
export async function renamedLearners(
  file: AnswerSheets,
  newcomers: string[],
  items: Set<string>,
  bank: BankClient,
): Promise<ImportPlan["renamed"]> {
  const absent = new AnswerSheets();
  for await (const response of bank.responses())
    if (items.has(response.item) && !file.sheets.has(response.learner)) absent.add(response);
  const bySheet = new Map<number, string[]>();
  for (const [learner, sheet] of absent.sheets)
    (bySheet.get(sheet) ?? bySheet.set(sheet, []).get(sheet)!).push(learner);
  const oneClass = absent.sheets.size <= newcomers.length;
  return newcomers.flatMap((to) => {
    const twins = bySheet.get(file.sheets.get(to)!) ?? [];
    const alike = twins.findIndex((name) => isMisspelling(name, to));
    return alike >= 0 || oneClass ? twins.splice(Math.max(0, alike), 1).map((from) => ({ from, to })) : [];
  });
}
