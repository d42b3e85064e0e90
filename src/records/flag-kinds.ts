/** What an item can be flagged for. A kind's place here is its bit in the bank's index, which has room for 16. */
export const FLAG_KINDS = ["mis_keyed", "low_discrimination", "drifted", "far_from_prediction", "picture"] as const;

export type FlagKind = (typeof FLAG_KINDS)[number];
