/** Turns scores into probabilities, in place. */
export function softmax(scores: number[]): number[] {
  const largest = Math.max(...scores);
  let sum = 0;
  for (let at = 0; at < scores.length; at++) sum += scores[at] = Math.exp(scores[at] - largest);
  for (let at = 0; at < scores.length; at++) scores[at] /= sum;
  return scores;
}
