/** The cold start's tuned constants, with how each was chosen. Limits on time and memory stand beside the code that they limit. */

/**
 * The grouped ridge. Its priors and features were chosen among about fifty variants, by leave-one-out error within
 * folds 0 to 2 of the SAT sets. `itemwise evaluate` measures them.
 */
export const RIDGE = {
  /** The degrees of freedom of a weak prior that keeps every feature group in play while items are few. */
  priorDegrees: 1,
  /** That prior's share of the targets' variance for all groups together. */
  priorShare: 0.3,
  /** And its share for the noise. */
  priorNoise: 0.3,
  /** With fewer items on either side of a level, the curve from score to level adds more error than it removes. */
  leastEachSide: 40,
};

/**
 * When a predictor counts as skilled. Set by judgement. scripts/evaluate/predictor-limits.ts counts how often shuffled
 * labels pass, and silent-text.ts how a bank fares on text that says nothing.
 */
export const SKILL = {
  /** Twice the log likelihood ratio by which held-out predictions must beat the mean. */
  leastEvidence: 5,
  /** And for each item, as an R² below this is of no use however certain. */
  leastGain: 0.015,
  /** A predictor must take this share off the bank's variance. Less is worth no response, and may be a quirk of the evidence. */
  leastBankGain: 0.1,
  /** The share of the bank's variance that no predictor is expected to explain. */
  unexplained: 0.5,
};

/**
 * How ratings count. The first was chosen among sixteen ways to add ratings, by leave-one-out error inside each training
 * set of the SAT folds. The others are assumptions, fitted to nothing. scripts/evaluate/ratings.ts measures them.
 */
export const RATINGS = {
  /** The raters' consensus fills this many of the interactions' columns, so that it counts about as much as style does. */
  consensusColumns: 16,
  /** Before any is measured, a rater is taken to follow difficulty as closely as a trace's effort does in the starter. */
  assumedCorrelation: 0.3,
  /** That assumption counts for as much as this many measured items. */
  assumedItems: 25,
  /** Raters read the same text, so they are taken to correlate this much with each other. */
  agreement: 0.5,
};

/**
 * How an sd widens far from the training items. Designed on generated courses and MATH-500, and then measured on
 * the SAT sets too by scripts/evaluate/far-items.ts.
 */
export const EXTRAPOLATION = {
  /** Even among items from one template, this share of an item's words may be new. */
  newWords: 0.05,
  /** A narrow range of targets hides a correlation, so a weaker one is taken to be this. */
  leastCorrelation: 0.15,
  /** A shift counts for what is left of its square after so many squared standard errors. */
  chanceErrors: 6,
  /** The odds, before it is looked at, that an item is like those that it came with. */
  sharingOdds: 9,
  /** A sign that has moved by this many training sds tells the moved items from the training items. */
  clearMove: 3,
  /** The standard errors by which a trend must differ from zero. */
  clearTrend: 3,
  /** A file's order counts as a course's only if it explains this much more of the targets' variance than the model does. */
  orderShare: 0.5,
  /** How much wider than the targets' own an sd is made where the validated one does not apply. */
  unvalidated: 1.1,
  /** A distance or a shift counts for at most this many of the targets' sds. */
  farthest: 5,
  /**
   * A batch's error passes its estimated shift by this factor, as the estimate is rough and shifted items are more
   * spread out. It is the ratio of RMSE to sd on generated items, after training on their easiest third.
   */
  shiftMargin: 1.25,
  /** The share of odd items is reckoned as if so many ordinary ones had come too. */
  chanceItems: 4,
  /** An sd that has grown by more than this factor is no longer the validated one. */
  materialWidening: 1.25,
  /** A prior is not widened past this, in logits, where it already says next to nothing. */
  widestSd: 2.5,
  /** Where nothing is informative, the bank's own prior stands unless it would be widened by more than this factor. */
  worthWidening: 1.25,
};

/** What is assumed of a label or another bank's model. These are priors set by judgement, and measured items overrule them. */
export const LINK = {
  /** How well someone else's idea of difficulty is taken to correlate with this bank's, until the bank has measured it. */
  correlation: 0.7,
  /** How far that correlation may be off. */
  correlationSd: 0.3,
  /** How far the assumed intercept may be off, in bank sds. */
  interceptSd: 0.5,
  /** The assumed error counts for as much as this many well-measured items. */
  assumedItems: 4,
  /** The square of the standard errors by which a slope must be above zero. */
  leastEvidence: 5,
};

/**
 * Which traces and ratings are worth their tokens. Set by judgement. scripts/evaluate/solver-traces.ts compares the
 * result with one trace and with four.
 */
export const REQUESTS = {
  /** A further trace must be expected to take this share off the prior's variance, and a rating as much for its cost. */
  leastGain: 0.04,
  /** A smaller gain from a rating cannot be told from none. */
  leastRatingGain: 0.01,
  /** One item in this many gets every trace and rating, so that the bank learns what each is worth. */
  trialInterval: 10,
  /** A number of traces counts as tried once the predictor has been validated with it on this many items. */
  trialItems: 100,
  /** A rater is asked about every item until so many of those have been measured. */
  raterTrialItems: 50,
};

/** When a bank trains again. Set by judgement, to trade the training Worker's time against stale priors. */
export const RETRAINING = {
  /** The least to learn from: about three labelled items, or ten that were answered once. */
  leastMaterial: 6,
  /** Growth by this share calls for a training at the next pause. */
  smallGrowth: 0.03,
  /** Growth by this share does not wait long for a pause. */
  largeGrowth: 0.25,
  /** New items may lie beyond the training items as a whole, which only a training finds out. */
  leastNewItems: 10,
  /** Priors are in logits, so they are made again when the bank's mean or sd has moved this far. */
  scaleTolerance: 0.1,
};
