import { share, truth } from "../cells/credit.ts";
import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import type { FileResponse } from "../files/contents.ts";
import { quoted, RecordFault } from "../files/reading.ts";
import { outcomeFault, type OutcomeFields } from "../../records/outcome.ts";

const MOST_MARKS = 1e6;

export const NO_OUTCOME = "no outcome, which is not a wrong answer";

/** A cell that holds a number or nothing. */
export function optionalNumber(cell: unknown, name: string): number | undefined {
  if (isMissing(cell)) return undefined;
  const value = smallNumber(cell);
  if (Number.isNaN(value)) throw new RecordFault(`${name} is ${quoted(cell)}, which is not a number.`);
  return value;
}

/** Sets a response's score from a cell, or its marks if the cell is a number and there is a maximum. */
export function readCredit(response: FileResponse, cell: unknown, name: string, max: number | undefined): void {
  let value = smallNumber(cell);
  if (max !== undefined && !Number.isNaN(value)) {
    response.marks = value;
    response.max_marks = max;
    return;
  }
  if (Number.isNaN(value)) value = share(cell);
  if (value >= 0 && value <= 1) response.score = value;
  else if (value > 1)
    throw new RecordFault(
      `${name} is ${value}, but scores run from 0 to 1. Add a max_marks column, or pass --max-marks.`,
    );
  else if (value < 0)
    throw new RecordFault(
      `${name} is ${value}, but scores run from 0 to 1. Pass --max-marks and --min-marks, or --missing if it means no answer.`,
    );
  else if (!isMissing(cell))
    throw new RecordFault(
      `${name} is ${quoted(cell)}, which is no outcome. Say what it is worth, as in --codes ${quoted(`${String(cell).trim()}=0`)}, or pass --missing if it means no answer.`,
    );
}

/** Refuses a response whose outcome fields are out of range or disagree. */
export function checkOutcome(response: OutcomeFields): void {
  const { max_marks: max = 1, min_marks: min = 0 } = response;
  if (max <= 0 || max > MOST_MARKS)
    throw new RecordFault(`max_marks is ${max}, but it must be above 0, up to a million.`);
  if (min > 0 || min < -MOST_MARKS)
    throw new RecordFault(`min_marks is ${min}, but it must be 0 or a penalty below it.`);
  const fault = outcomeFault(response);
  if (fault) throw new RecordFault(fault);
}

/** A cell that holds true, false or nothing. */
export function optionalFlag(cell: unknown, name: string): boolean | undefined {
  if (isMissing(cell)) return undefined;
  const value = Number(truth(cell) ?? smallNumber(cell));
  if (value !== 0 && value !== 1) throw new RecordFault(`${name} is ${quoted(cell)}, but it must be true or false.`);
  return value === 1;
}
