import type { Undone } from "../../api/imports.ts";
import { listed, oneLine } from "../../formats/files/summary.ts";
import { counted, grouped } from "../../records/text.ts";
import type { ImportPlan } from "./plan.ts";

const MATCHED_BY = { choice: "as asked", id: "by id", text: "by text", position: "by position" };

/** A plan in a few lines, for people. Its questions and rejections are left to the caller. */
export function describePlan(plan: ImportPlan): string[] {
  const { kind, added, duplicates, replaced, rejected, new_items: fresh, changed_items: changed } = plan;
  const matches = Object.entries(MATCHED_BY).flatMap(([way, words]) => {
    const pairs = plan.matched.filter(({ by }) => by === way).map(({ from, to }) => `${from} = ${to}`);
    return pairs.length > 0 ? `Matched ${counted(pairs.length, "item")} ${words}: ${listed(pairs)}.` : [];
  });
  const renamed = plan.renamed.map(({ from, to }) => `${from} to ${to}`);
  return [
    `${counted(added, kind.slice(0, -1))} to add, ${grouped(replaced)} to replace, ${grouped(duplicates)} already there, ${grouped(rejected)} to refuse.`,
    ...(kind === "responses" && fresh > 0 ? [`The bank gains ${counted(fresh, "item")}.`] : []),
    ...matches,
    ...(plan.choices.replace && renamed.length > 0 ? [`Learners who are renamed: ${listed(renamed)}.`] : []),
    ...(changed.length > 0 ? [`Items that change: ${listed(changed)}.`] : []),
  ].map(oneLine);
}

/** What undoing an import did, for people. */
export function describeUndone({ id, file = id, items: { restored, removed, kept } }: Undone): string {
  return [
    `The import of ${file} is undone.`,
    restored > 0 && `Put back ${counted(restored, "item")}.`,
    removed > 0 && `Removed ${counted(removed, "item")}.`,
    kept > 0 && `Kept ${counted(kept, "item")} with other responses or later edits.`,
  ]
    .filter(Boolean)
    .join(" ");
}
