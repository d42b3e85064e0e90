import { Z_90, type Belief } from "../../maths/gaussian.ts";
import { correlation, mean, rootMeanSquare, sd } from "../../maths/statistics.ts";

/** How estimates compare with the truth. A figure that does not apply is NaN. */
export interface Accuracy {
  rmse: number;
  correlation: number;
  /** Of the estimates on the truth: above 1 the scale has stretched. */
  slope: number;
  /** The mean error: how far the whole scale has moved. */
  shift: number;
  /** The share of 90% intervals that hold the truth. */
  coverage: number;
}

export function accuracy(estimates: readonly Belief[], truths: readonly number[]): Accuracy {
  const means = estimates.map((estimate) => estimate.mean);
  const errors = means.map((value, i) => value - truths[i]);
  const r = correlation(means, truths);
  return {
    rmse: rootMeanSquare(errors),
    correlation: r,
    slope: (r * sd(means)) / sd(truths),
    shift: mean(errors),
    coverage: mean(
      estimates.map(({ sd: width }, i) => (width > 0 ? Number(Math.abs(errors[i]) <= Z_90 * width) : NaN)),
    ),
  };
}
