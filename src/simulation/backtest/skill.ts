/** How well probabilities foretold scores. A figure that the scores cannot support is null. */
export interface Skill {
  auc: number | null;
  logLoss: number;
  rmse: number;
}

/** The mean of −y·ln p − (1 − y)·ln(1 − p), in nats. */
export function logLoss(predictions: ArrayLike<number>, scores: ArrayLike<number>): number {
  // A logarithm is the dearest step, so the chances of whole scores are multiplied for as long as the product allows.
  let [total, product] = [0, 1];
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
    const p = Math.min(1 - 1e-12, Math.max(1e-12, predictions[row]));
    if (score * (1 - score) === 0) product *= score * p + (1 - score) * (1 - p);
    else total += score * Math.log(p) + (1 - score) * Math.log(1 - p);
    if (product > 1e-250) continue;
    total += Math.log(product);
    product = 1;
  }
  return -(total + Math.log(product)) / scores.length;
}

/** Probabilities that agree to one part in this many count as ties, so that no sort is needed. */
const BINS = 2 ** 20;

/**
 * The chance that a right answer had a higher probability than a wrong one, ties counting half: the Mann-Whitney
 * statistic. A partial score y counts as y of a right answer and 1 − y of a wrong one.
 */
export function auc(predictions: ArrayLike<number>, scores: ArrayLike<number>): number | null {
  const [rights, wrongs] = [new Float64Array(BINS + 1), new Float64Array(BINS + 1)];
  for (let row = 0; row < scores.length; row++) {
    const bin = Math.round(predictions[row] * BINS);
    rights[bin] += scores[row];
    wrongs[bin] += 1 - scores[row];
  }
  let [right, wrong, pairs] = [0, 0, 0];
  for (let bin = 0; bin <= BINS; bin++) {
    pairs += rights[bin] * (wrong + wrongs[bin] / 2);
    right += rights[bin];
    wrong += wrongs[bin];
  }
  return right > 0 && wrong > 0 ? pairs / (right * wrong) : null;
}

export function skillOf(predictions: ArrayLike<number>, scores: ArrayLike<number>): Skill {
  let squares = 0;
  for (let row = 0; row < scores.length; row++) squares += (predictions[row] - scores[row]) ** 2;
  return {
    auc: auc(predictions, scores),
    logLoss: logLoss(predictions, scores),
    rmse: Math.sqrt(squares / scores.length),
  };
}
