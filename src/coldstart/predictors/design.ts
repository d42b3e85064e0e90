/** What the paper's learners are given: a row of features for each item, and one column of targets for each output. */
export interface Design {
  rows: Float32Array[];
  /** One column for a number. For classes, a column of ones and zeros each. */
  targets: Float64Array[];
  weights: Float64Array;
}

/** Turns scores into probabilities, in place. */
export function softmax(scores: number[]): number[] {
  const largest = Math.max(...scores);
  let sum = 0;
  for (let at = 0; at < scores.length; at++) sum += scores[at] = Math.exp(scores[at] - largest);
  for (let at = 0; at < scores.length; at++) scores[at] /= sum;
  return scores;
}
