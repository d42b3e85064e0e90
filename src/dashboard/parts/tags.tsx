import type { VNode } from "preact";
import type { ItemRow, Status } from "../../api/browse.ts";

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
