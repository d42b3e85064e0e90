/** Something about an item that its author can act on. */
export interface Flag {
  kind: "mis_keyed" | "low_discrimination" | "drifted" | "far_from_prediction";
  detail: string;
  /** For `mis_keyed`: the slot of the option that strong learners choose. */
  option?: number;
}
