/** Learns how much of the targets' variance each feature group carries, by maximising the marginal likelihood. */
import { clamp } from "../../../maths/clamp.ts";
import { dot } from "../../../maths/vectors.ts";
import { RIDGE } from "../../tuning.ts";
import { invert, multiply, rowStart, scratchFor } from "../symmetric.ts";
import type { Input } from "./groups.ts";
import type { Kernel } from "./kernel.ts";

/** Training items, with targets of mean 0 and variance 1. */
export interface Problem {
  inputs: readonly Input[];
  targets: Float64Array;
  weights: Float64Array;
  /** Each target's known measurement variance. */
  variances: Float64Array;
}

export interface VarianceComponents {
  groups: number[];
  noise: number;
}

/** The prior variance of the intercept. */
export const INTERCEPT = 1;
/** The likelihood is summed over independent blocks, which keeps time and memory linear in the items. */
const BLOCK = 550;
const MOST_STEPS = 12;
const LEAST_NOISE = 0.005;

/** A Gram matrix in 16 bits, as these are most of what training holds in memory. An entry is `step` times its value. */
interface Gram {
  values: Int16Array;
  step: number;
}

function gramOf(problem: Problem, kernel: Kernel, members: number[], exact: Float64Array): Gram {
  let largest = 1e-9;
  members.forEach((item, i) => {
    const row = kernel.row(problem.inputs[item], item + 1);
    for (let j = 0, start = rowStart(i); j <= i; j++) exact[start + j] = row[members[j]];
    largest = Math.max(largest, row[item]);
  });
  const values = new Int16Array(rowStart(members.length));
  for (let at = 0; at < values.length; at++) values[at] = Math.round((exact[at] * 32_000) / largest);
  // Rounding can lower an eigenvalue by about √(n/3) steps, which this makes good.
  members.forEach((_, i) => (values[rowStart(i) + i] += Math.ceil(Math.sqrt(members.length / 3))));
  return { values, step: largest / 32_000 / kernel.spread };
}

export function noiseOf({ weights, variances }: Problem, noise: number, item: number): number {
  return noise / weights[item] + variances[item] + LEAST_NOISE;
}

/** Gα, and the trace of K⁻¹G, in one pass. */
function productAndTrace(
  { values: gram, step }: Gram,
  inverse: Float64Array,
  alpha: Float64Array,
): [Float64Array, number] {
  const product = new Float64Array(alpha.length);
  let trace = 0;
  for (let i = 0, at = 0; i < alpha.length; i++, at++) {
    const own = alpha[i];
    let sum = 0;
    for (let j = 0; j < i; j++, at++) {
      const value = gram[at];
      sum += value * alpha[j];
      product[j] += value * own;
      trace += 2 * value * inverse[at];
    }
    product[i] = sum + gram[at] * own;
    trace += gram[at] * inverse[at];
  }
  return [product.map((value) => value * step), trace * step];
}

/**
 * Newton's method on the logs of the shares, for the items at the ascending positions `members`. With K = Σ s·G, the
 * noise included, and α = K⁻¹y, twice the gradient is s·(αᵀGα − tr K⁻¹G). Twice the information is
 * approximated by the average information (AI-REML), s·s′·(Gα)ᵀK⁻¹(G′α). Each share has a scaled inverse χ² prior.
 */
export function fitVarianceComponents(
  problem: Problem,
  kernels: readonly Kernel[],
  members: number[],
): VarianceComponents {
  const size = Math.ceil(members.length / Math.ceil(members.length / BLOCK));
  const matrix = new Float64Array(rowStart(size));
  const blocks = Array.from({ length: Math.ceil(members.length / size) }, (_, block) => {
    const items = members.slice(block * size, (block + 1) * size);
    return { items, grams: kernels.map((kernel) => gramOf(problem, kernel, items, matrix)) };
  });
  const scratch = scratchFor(size);
  const priors = [...kernels.map(() => RIDGE.priorShare / kernels.length), RIDGE.priorNoise];
  let shares = [...kernels.map(() => 0.5 / kernels.length), 0.4];
  const noise = kernels.length;
  for (let step = 0, gain = Infinity; step < MOST_STEPS && gain > 0.05; step++) {
    const gradient = shares.map((share, at) => RIDGE.priorDegrees * (priors[at] / share - 1));
    const information = new Float64Array(rowStart(shares.length));
    shares.forEach(
      (share, at) => (information[rowStart(at) + at] = RIDGE.priorDegrees * Math.max(1, priors[at] / share)),
    );
    for (const { grams, items } of blocks) {
      matrix.fill(INTERCEPT);
      grams.forEach((gram, group) => {
        const [values, factor] = [gram.values, shares[group] * gram.step];
        for (let at = 0; at < values.length; at++) matrix[at] += factor * values[at];
      });
      items.forEach((item, i) => (matrix[rowStart(i) + i] += noiseOf(problem, shares[noise], item)));
      invert(matrix, items.length, scratch);
      const alpha = multiply(
        matrix,
        items.map((item) => problem.targets[item]),
      );
      const parts = grams.map((gram) => productAndTrace(gram, matrix, alpha));
      parts.push([
        alpha.map((value, i) => value / problem.weights[items[i]]),
        items.reduce((sum, item, i) => sum + matrix[rowStart(i) + i] / problem.weights[item], 0),
      ]);
      parts.forEach(([product, trace], group) => {
        gradient[group] += shares[group] * (dot(alpha, product) - trace);
        const solved = multiply(matrix, product);
        for (let other = 0; other <= group; other++) {
          information[rowStart(group) + other] += shares[group] * shares[other] * dot(solved, parts[other][0]);
        }
      });
    }
    invert(information, shares.length);
    const moves = multiply(information, gradient);
    gain = dot(moves, gradient);
    shares = shares.map((share, at) => share * Math.exp(clamp(moves[at], -1, 1)));
  }
  return { groups: shares.slice(0, noise), noise: shares[noise] };
}
