import type { OutcomeFields } from "../../records/outcome.ts";
import { canonicalAnswer, isSameAnswer } from "../../records/typed-answer.ts";
import { smallNumber } from "./number.ts";

const RIGHT = /^(?:true|t|yes|y|correct|right|pass|passed|wahr|vrai|verdadero|verdadeiro|vero|waar|✓|✔)$/i;
const WRONG = /^(?:false|f|no|n|incorrect|wrong|fail|failed|falsch|faux|falso|onwaar|✗|✘)$/i;

/** A yes or a no, as people and spreadsheets in the larger languages write it. */
export function truth(cell: unknown): boolean | undefined {
  if (typeof cell === "boolean") return cell;
  if (typeof cell !== "string") return undefined;
  const text = cell.trim();
  return RIGHT.test(text) ? true : WRONG.test(text) ? false : undefined;
}

/** A share of full credit that needs no maximum: a yes or no, 75% or 3/4. NaN if the cell is none of them. */
export function share(cell: unknown): number {
  const said = truth(cell);
  if (said !== undefined) return Number(said);
  if (typeof cell !== "string") return NaN;
  const text = cell.normalize("NFKC").trim();
  if (text.endsWith("%")) return smallNumber(text.slice(0, -1)) / 100;
  const parts = text.split("/");
  return parts.length === 2 ? smallNumber(smallNumber(parts[0]) / smallNumber(parts[1])) : NaN;
}

/** Whether a cell can be read as an outcome, given a maximum. */
export function isCredit(cell: unknown): boolean {
  return !Number.isNaN(smallNumber(cell)) || !Number.isNaN(share(cell));
}

/** Whether an answer in a sheet is the key beside it. Several options may be listed in any order: "C,A" or "b; a". */
export function sameAnswer(answer: string, key: string): boolean {
  if (answer.length === 1 && key.length === 1) return answer.toUpperCase() === key.toUpperCase();
  const separator = key.includes(";") ? ";" : /^[a-h](?:, ?[a-h])+$/i.test(key) ? "," : undefined;
  if (separator === undefined) return isSameAnswer(answer, key);
  const parts = (text: string): string =>
    String(
      text
        .split(separator)
        .map((part) => canonicalAnswer(part))
        .sort(),
    );
  return parts(answer) === parts(key);
}

/** Marks as a learning platform reports them. Bonus marks count as full marks, and a penalty is the floor of its own scale. */
export function marksOutOf(marks: number, max: number, min = 0): OutcomeFields {
  const floor = Math.min(marks, min);
  return { marks: Math.min(marks, max), max_marks: max, ...(floor < 0 && { min_marks: floor }) };
}
