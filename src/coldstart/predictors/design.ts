/** What the paper's learners are given: a row of features for each item, and one column of targets for each output. */
export interface Design {
  rows: Float32Array[];
  /** One column for a number. For classes, a column of ones and zeros each. */
  targets: Float64Array[];
  weights: Float64Array;
}
