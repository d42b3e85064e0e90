/** How well probabilities foretold scores. A figure that the scores cannot support is null. */
export interface Skill {
  auc: number | null;
  logLoss: number;
  rmse: number;
}

/** The mean of −y·ln p − (1 − y)·ln(1 − p), in nats. */
export function logLoss(predictions: ArrayLike<number>, scores: ArrayLike<number>): number {
  let total = 0;
  for (let row = 0; row < scores.length; row++) {
    const p = Math.min(1 - 1e-12, Math.max(1e-12, predictions[row]));
    if (scores[row] > 0) total -= scores[row] * Math.log(p);
    if (scores[row] < 1) total -= (1 - scores[row]) * Math.log(1 - p);
  }
  return total / scores.length;
}

/**
 * The chance that a right answer had a higher probability than a wrong one, ties counting half: the Mann-Whitney
 * statistic. A partial score y counts as y of a right answer and 1 − y of a wrong one.
 */
export function auc(predictions: ArrayLike<number>, scores: ArrayLike<number>): number | null {
  const order = new Uint32Array(scores.length).map((_, row) => row).sort((a, b) => predictions[a] - predictions[b]);
  let right = 0;
  let wrong = 0;
  let pairs = 0;
  for (let start = 0, end = 0; start < order.length; start = end) {
    let tiedRight = 0;
    do tiedRight += scores[order[end++]];
    while (end < order.length && predictions[order[end]] === predictions[order[start]]);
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
