import { isMissing } from "../cells/missing.ts";
import { defined } from "../files/plain-values.ts";
import { isObject } from "../files/json.ts";
import { quoted, RecordFault } from "../files/reading.ts";
import { optionalNumber } from "./credit-cell.ts";
import { optionalText } from "./table.ts";

/** A cell that holds JSON, or the value itself. */
export function jsonOf(cell: unknown, field: string): unknown {
  if (isMissing(cell)) return undefined;
  try {
    return typeof cell === "string" ? JSON.parse(cell) : cell;
  } catch {
    throw new RecordFault(`${field} is ${quoted(cell)}, but it must be JSON.`);
  }
}

/** A JSON or Python list, or texts between line breaks, bars or semicolons. Commas are too common inside a name to part two. */
export function listOf(cell: unknown, exact: boolean, field: string): unknown[] {
  if (Array.isArray(cell)) return cell;
  if (typeof cell === "string" && /^\s*\[\s*[\]"{]/.test(cell)) return jsonOf(cell, field) as unknown[];
  const text = optionalText(cell, exact, field) ?? "";
  if (text.startsWith("['") && text.endsWith("]")) return text.slice(2, -2).split(/['"], ?['"]/);
  const separator = ["\n", "|", ";"].find((mark) => text.includes(mark));
  return (separator ? text.split(separator).map((part) => part.trim()) : [text]).filter(Boolean);
}

/** An object without the nulls that Python and SQL write for "not given". */
export function withoutNulls(value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;
}

/** An object of numbers, some of which may be null or written as text. */
export function withNumbers(value: unknown): unknown {
  if (!isObject(value)) return value;
  return defined(Object.fromEntries(Object.entries(value).map(([name, field]) => [name, optionalNumber(field, name)])));
}
