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

/** A probability and its score are packed into one whole number, in so many steps each, as numbers alone sort quickly. */
const [PROBABILITY_STEPS, SCORE_STEPS] = [2 ** 31, 2 ** 20];

/**
 * The chance that a right answer had a higher probability than a wrong one, ties counting half: the Mann-Whitney
 * statistic. A partial score y counts as y of a right answer and 1 − y of a wrong one.
 */
export function auc(predictions: ArrayLike<number>, scores: ArrayLike<number>): number | null {
  const rank = 2 * SCORE_STEPS;
  const order = new Float64Array(scores.length);
  for (let row = 0; row < order.length; row++)
    order[row] = Math.round(predictions[row] * PROBABILITY_STEPS) * rank + Math.round(scores[row] * SCORE_STEPS);
  order.sort();
  let [right, wrong, pairs] = [0, 0, 0];
  for (let start = 0, end = 0; start < order.length; start = end) {
    const tied = Math.floor(order[start] / rank) * rank;
    let tiedRight = 0;
    do tiedRight += (order[end++] - tied) / SCORE_STEPS;
    while (end < order.length && order[end] < tied + rank);
    const tiedWrong = end - start - tiedRight;
    pairs += tiedRight * (wrong + tiedWrong / 2);
    right += tiedRight;
    wrong += tiedWrong;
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
