import { smallNumber } from "../cells/number.ts";
import type { Reading } from "../files/reading.ts";
import { listed } from "../files/summary.ts";
import { matchesPattern } from "./names.ts";

/** "Q1 /5", "Q1 (5 marks)", "Q1 [out of 5]", "Q1 (max 5)", and the heading of a Brightspace grade. */
const HEADED = [
  /^(.*\S) ?[([（](?:(?:out of|max\.?:?|\/) ?([\d.,]+)(?: ?\p{L}+)?|([\d.,]+) ?(?:pts?|points?|marks?|punkte?|p)\.?)[)\]）]$/isu,
  /^(\D*\d+[a-z]?) \/ ?([\d.,]+)$/is,
  /^(.*\S) Points Grade <Numeric MaxPoints:([\d.]+)[^>]*>$/is,
];

/** An item's id and full marks, where its heading gives both. */
export function splitHeading(heading: string): { id: string; max?: number } {
  const match = heading.length > 600 ? undefined : HEADED.map((pattern) => pattern.exec(heading)).find(Boolean);
  const max = smallNumber(match?.[2] ?? match?.[3]);
  return max > 0 ? { id: match![1], max } : { id: heading };
}

/** The full marks that the user gives for an item. Its own id outranks a pattern. */
export function givenMaximum(item: string, { options: { maxMarks } }: Reading): number | undefined {
  if (typeof maxMarks !== "object") return maxMarks;
  if (Object.hasOwn(maxMarks, item)) return maxMarks[item];
  return Object.entries(maxMarks).find(([pattern]) => matchesPattern(item, pattern))?.[1];
}

/** The options that would read marks above 1, given the marks that each item has. */
export function marksAdvice(marks: Map<string, number[]>): string {
  const all = [...marks.values()].flat();
  const highest = [...marks].map(([item, own]) => [item, own.reduce((x, y) => Math.max(x, y), 1)] as const);
  const codes = all.every((mark) => mark === 1 || mark === 2)
    ? "If 1 means wrong and 2 right, pass --codes 1=0,2=1. "
    : "";
  if (new Set(highest.map(([, most]) => most)).size === 1)
    return `${codes}If they are marks, pass --max-marks with the full marks.`;
  const each = highest.filter(([, most]) => most > 1).map(([item, most]) => `${item}=${most}`);
  return `${codes}If they are marks, give each item its own full marks, as in --max-marks "${each.slice(0, 12).join()}${each.length > 12 ? ",…" : ""}" (the highest in the file).`;
}

/** Refuses one maximum for all items where some of them seem to be out of 1, as it would make a right answer half right. */
export function checkOneMaximum(marks: Map<string, number[]>, reading: Reading): void {
  const { maxMarks } = reading.options;
  if (typeof maxMarks !== "number" || maxMarks <= 1) return;
  const binary = [...marks].filter(([, own]) => own.includes(1) && own.every((mark) => mark === 0 || mark === 1));
  if (binary.length === 0 || ![...marks.values()].some((own) => own.some((mark) => mark > 1))) return;
  throw reading.fault(
    `nobody has more than 1 on ${listed(binary.map(([item]) => item))}. ${marksAdvice(marks)} If every item is out of ${maxMarks}, pass --max-marks "*=${maxMarks}".`,
  );
}
