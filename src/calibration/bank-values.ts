import type { Mode } from "../formats/settings.ts";

/** Bank-wide quantities. Plain JSON: the bank learns them and leases them to its shards. */
export interface BankValues {
  mode: Mode;
  /** The difficulty of an item of which nothing is known. */
  difficultyMean: number;
  difficultySd: number;
}

/** The length of the additive sums that `observe` fills and the bank learns from. */
export const SUMS_WIDTH = 1;

/** The values of a bank that has seen nothing. */
export function initialValues(mode: Mode): BankValues {
  return { mode, difficultyMean: 0, difficultySd: 1.2 };
}
