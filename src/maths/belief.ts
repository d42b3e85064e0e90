/** A Gaussian belief about a quantity, in logits unless stated. */
export interface Belief {
  mean: number;
  sd: number;
}
