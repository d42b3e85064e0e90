import { layout } from "./codec/view.ts";
import { EVIDENCE_WIDTH } from "./evidence.ts";

/**
 * What responses say of an item's logit a·ability − d on the working scale: a Gaussian in (a, d), held in natural
 * parameters so that any prior can be joined to it later.
 */
export interface CurveEvidence {
  precisionAA: number;
  precisionAD: number;
  precisionDD: number;
  shiftA: number;
  shiftD: number;
}

/** All that an item's estimate is made from, apart from its prior. */
export interface ItemEvidence extends CurveEvidence {
  responses: number;
  /** How many usable times there were, and the sum of the slowness that they suggest. */
  timed: number;
  slowness: number;
}

export const TRACKED_OPTIONS = 14;

const STATE = layout([
  "keyRevision",
  "responses",
  "precisionAA",
  "precisionAD",
  "precisionDD",
  "shiftA",
  "shiftD",
  // Weighted sums over responses of 1, ability, ability², score, and score × ability.
  "weight",
  "abilities",
  "abilitySquares",
  "scores",
  "products",
  "timed",
  "slowness",
  // APME's efficiency: the count, the mean, and the sum of squared deviations.
  "efficiencies",
  "efficiencyMean",
  "efficiencySquares",
  // Running likelihood ratios, less 1, for the item having turned easier or harder.
  "easier",
  "harder",
  // The count of responses at the latest drift, negative if the item turned easier; 0 if none stands.
  "driftedAt",
  // The evidence about d from before a drift, set aside: its precisionAD, precisionDD and shiftD.
  "formerAD",
  "formerDD",
  "formerShift",
  // 1 once a refit has borne the drift out.
  "driftConfirmed",
  // For each of the learner's contexts, the evidence for the item's loading on it, and the precision of that.
  "surpriseShift",
  "surprisePrecision",
  "mannerShift",
  "mannerPrecision",
  "traitShift",
  "traitPrecision",
  // From the refit: one response counts as 1 + extraMarks right-or-wrong ones.
  "extraMarks",
  // From the refit: the variance that uncertain gains and guessing add to the difficulty.
  "effectVariance",
]);

/** The named fields, and then one number for each option. */
export const STATE_WIDTH = STATE.width + TRACKED_OPTIONS;
export const STATE_AT = STATE.at;
export const stateView = STATE.view;
export type ItemState = ReturnType<typeof stateView>;

/** Two programs can exchange evidence and states only if they agree on this. */
export const LAYOUT = `${EVIDENCE_WIDTH}/${STATE_WIDTH}`;

/** An option's number is its count, plus its choosers' mean ability as a fraction. Abilities within ± half of this fit. */
const ABILITY_SPAN = 64;

export function emptyState(): ItemState {
  return stateView().seek(new Float64Array(STATE_WIDTH));
}

export function clearState({ numbers, offset }: ItemState): void {
  numbers.fill(0, offset, offset + STATE_WIDTH);
}

export function copyState(from: ItemState, to: ItemState): void {
  for (let index = 0; index < STATE_WIDTH; index++) to.numbers[to.offset + index] = from.numbers[from.offset + index];
}

export function countChoice({ numbers, offset }: ItemState, option: number, ability: number): void {
  if (!(option >= 0 && option < TRACKED_OPTIONS)) return;
  const at = offset + STATE.width + option;
  const count = Math.floor(numbers[at]);
  const chooser = Math.min(0.99, Math.max(0.01, 0.5 + ability / ABILITY_SPAN));
  numbers[at] += 1 + (chooser - (numbers[at] - count)) / (count + 1);
}

/** How many chose an option, and their mean ability on the working scale. */
export function optionTally({ numbers, offset }: ItemState, option: number): { count: number; ability: number } {
  const packed = numbers[offset + STATE.width + option];
  return { count: Math.floor(packed), ability: ((packed % 1) - 0.5) * ABILITY_SPAN };
}
