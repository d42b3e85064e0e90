import { quoted, RecordFault } from "../files/reading.ts";
import { optionalText } from "./table.ts";

/** Text that may run over several lines, with one kind of line end unless it is guarded. */
export function proseOf(cell: unknown, exact: boolean, field: string): string | undefined {
  const typed = !exact && typeof cell === "string" && !cell.startsWith("'");
  return optionalText(typed ? cell.replace(/\r\n?/g, "\n") : cell, exact, field);
}

/** A cell that holds JSON, or the value itself. */
export function jsonOf(cell: unknown, exact: boolean, field: string): unknown {
  if (typeof cell !== "string") return cell ?? undefined;
  const text = optionalText(cell, exact, field);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw new RecordFault(`${field} is ${quoted(cell)}, but it must be JSON.`);
  }
}

/** A JSON list, or texts between line breaks, bars or semicolons. Commas are too common inside a name to part two. */
export function listOf(cell: unknown, exact: boolean, field: string): unknown[] {
  if (Array.isArray(cell)) return cell;
  const text = proseOf(cell, exact, field) ?? "";
  if (/^\[\s*[\]"{]/.test(text)) return jsonOf(text, true, field) as unknown[];
  const separator = ["\n", "|", ";"].find((mark) => text.includes(mark));
  return (separator ? text.split(separator).map((part) => part.trim()) : [text]).filter(Boolean);
}
