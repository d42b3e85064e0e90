import type { BankPriors } from "../bank/estimate.ts";
import type { Reference } from "./scale.ts";

/** What a bank takes over from a refit. */
export interface Refitted extends BankPriors {
  states: Float64Array;
  /** The items that hold the scale, if it is held. */
  references: Reference[];
  /** How many responses it used, and how many items they were to. */
  responses: number;
  answered: number;
}
