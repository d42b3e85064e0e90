import type { VNode } from "preact";
import type { ItemRow, Status } from "../../api/browse.ts";
import type { TopicState } from "../../records/mastery.ts";

export const STATUS_NAMES: Record<Status, string> = {
  flagged: "Any flag",
  mis_keyed: "Check the key",
  low_discrimination: "Low discrimination",
  drifted: "Drifted",
  far_from_prediction: "Far from its prior",
  picture: "Has a picture",
  retired: "Retired",
  unsubmitted: "Not submitted",
};

export const flagName = (kind: string): string => STATUS_NAMES[kind as Status] ?? kind;
export const flagTone = (kind: string): string => (kind === "mis_keyed" ? "bad" : "warn");

export function Tags({ item }: { item: Pick<ItemRow, "flags" | "retired" | "submitted"> }): VNode {
  return (
    <span class="tags">
      {item.flags.map(({ kind, detail }) => (
        <span class={`tag ${flagTone(kind)}`} title={detail}>
          {flagName(kind)}
        </span>
      ))}
      {item.retired && <span class="tag">{STATUS_NAMES.retired}</span>}
      {!item.submitted && <span class="tag">{STATUS_NAMES.unsubmitted}</span>}
    </span>
  );
}

export const STATE_NAMES: Record<TopicState, string> = {
  mastered: "Mastered",
  due: "Due",
  learning: "Learning",
  new: "New",
};
/** So that a table's cells do not differ by colour alone. */
export const STATE_MARKS: Record<TopicState, string> = { mastered: "✓", due: "↻", learning: "", new: "–" };

export function StateTag({ state }: { state: TopicState }): VNode {
  return <span class={`tag state-${state}`}>{`${STATE_MARKS[state]} ${STATE_NAMES[state]}`.trim()}</span>;
}

export function day(at: string | null): string {
  return at === null ? "–" : new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" });
}
