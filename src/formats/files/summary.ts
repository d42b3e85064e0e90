import { counted, grouped } from "../../records/text.ts";

/** Records left out for one reason. */
export interface Skipped {
  reason: string;
  count: number;
  /** The first few of them, such as "line 14". */
  examples: string[];
}

/** What was read from a file, what was skipped and why. Plain JSON. */
export interface ReadSummary {
  file: string;
  format: string;
  kind: "responses" | "items" | "learners";
  read: number;
  skipped: Skipped[];
  /** Fields that were read from a column of another name. */
  columns: Record<string, string>;
  ignored_columns: string[];
  /** Each choice that was made on the user's behalf. */
  notes: string[];
}

const EXAMPLES = 5;
const COLUMNS_NAMED = 12;

export function newSummary(file: string): ReadSummary {
  return { file, format: "", kind: "responses", read: 0, skipped: [], columns: {}, ignored_columns: [], notes: [] };
}

export function countSkipped(skipped: Skipped[], reason: string, example: () => string, count = 1): void {
  let entry = skipped.find((known) => known.reason === reason);
  if (!entry) skipped.push((entry = { reason, count: 0, examples: [] }));
  entry.count += count;
  if (entry.examples.length < EXAMPLES && entry.examples.at(-1) !== example()) entry.examples.push(example());
}

/** Names come from the file, and must not move a terminal's cursor. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

/** Up to a dozen names, and how many more there are. */
export function listed(names: string[]): string {
  const more = names.length - COLUMNS_NAMED;
  return (
    names
      .slice(0, COLUMNS_NAMED)
      .map((name) => (name.length > 60 ? `${name.slice(0, 59)}…` : name))
      .join(", ") + (more > 0 ? ` and ${more} more` : "")
  );
}

/** The summary in a few lines, for people. */
export function describeSummary(summary: ReadSummary): string {
  const { file, format, kind, read, skipped, ignored_columns: ignored, notes } = summary;
  const renamed = Object.entries(summary.columns).map(([field, column]) => `${field} from "${column}"`);
  const lines = [
    `Read ${counted(read, kind.slice(0, -1))} from ${file} (${format}).`,
    ...(renamed.length > 0 ? [`Took ${renamed.join(", ")}.`] : []),
    ...(ignored.length > 0 ? [`Ignored columns: ${listed(ignored)}.`] : []),
    ...skipped.map(({ reason, count, examples }) => {
      const more = count > examples.length && examples.length === EXAMPLES ? ", …" : "";
      return `Skipped ${grouped(count)}: ${reason} (${examples.join(", ")}${more}).`;
    }),
    ...notes,
  ];
  return lines.map(oneLine).join("\n  ");
}
