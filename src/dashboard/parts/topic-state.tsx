import type { VNode } from "preact";
import type { TopicState } from "../../records/mastery.ts";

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
