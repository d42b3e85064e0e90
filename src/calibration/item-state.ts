export const STATE_WIDTH = 44;

/**
 * Where each figure lies in an item's state. The logit is a·ability − d on the working scale, and the evidence about
 * (a, d) is a Gaussian in natural parameters, so that any prior can be joined to it later.
 */
export const enum State {
  keyRevision,
  responses,
  precisionAA,
  precisionAD,
  precisionDD,
  shiftA,
  shiftD,
  /** Sums over responses, weighted by effort, of 1, ability, ability², score, and score × ability. */
  weight,
  abilities,
  abilitySquares,
  scores,
  products,
  timed,
  slowness,
  /** APME's efficiency: the count, the mean, and the sum of squared deviations. */
  efficiencies,
  efficiencyMean,
  efficiencySquares,
  /** Running likelihood ratios, less 1, for the item having turned easier or harder. */
  easier,
  harder,
  /** The count of responses at the latest drift, negative if the item turned easier; 0 if none stands. */
  driftedAt,
  /** The evidence about d from before a drift, set aside: its precisionAD, precisionDD and shiftD. */
  formerAD,
  formerDD,
  formerShift,
  /** How many alarms came to nothing. */
  returns,
  /** For each context, the evidence for the item's loading on it, and then the precision of that. */
  loadings,
  /** One number for each option: its count, plus its choosers' mean ability as a fraction. */
  options = State.loadings + 6,
}

export const TRACKED_OPTIONS = STATE_WIDTH - State.options;
