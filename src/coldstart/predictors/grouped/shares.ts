/** Learns how much of the targets' variance each feature group carries, by maximising the marginal likelihood. */
import { invert, multiply, rowStart, scratchFor } from "../symmetric.ts";
import type { Reading } from "./groups.ts";
import type { Kernel } from "./kernel.ts";

/** Training items, with targets of mean 0 and variance 1. */
export interface Problem {
  readings: readonly Reading[];
  targets: Float64Array;
  weights: Float64Array;
  /** Each target's known measurement variance. */
  variances: Float64Array;
}

export interface Shares {
  groups: number[];
  noise: number;
}

/** The prior variance of the intercept. */
export const INTERCEPT = 1;
/** The likelihood is summed over independent blocks, which keeps time and memory linear in the items. */
const BLOCK = Number(process.env.BLOCK ?? 500);
const STEPS = Number(process.env.STEPS ?? 12);
/** A weak prior that keeps every group in play while items are few: its degrees of freedom, and its total share. */
const PRIOR_DEGREES = Number(process.env.NU ?? 1);
const PRIOR_SHARE = Number(process.env.W0 ?? 0.3);
const LEAST_NOISE = 0.01;

interface Block {
  members: number[];
  grams: Float32Array[];
}

function blockOf(problem: Problem, kernels: readonly Kernel[], members: number[]): Block {
  const grams = kernels.map((kernel) => {
    const gram = new Float32Array(rowStart(members.length));
    members.forEach((item, i) => {
      const row = kernel.row(problem.readings[item], item + 1);
      for (let j = 0, start = rowStart(i); j <= i; j++) gram[start + j] = row[members[j]] / kernel.spread;
    });
    return gram;
  });
  return { members, grams };
}

export function noiseOf({ weights, variances }: Problem, noise: number, item: number): number {
  return noise / weights[item] + variances[item];
}

/** αᵀGα, and the trace of K⁻¹G. */
function fitAndFreedom(gram: Float32Array, inverse: Float64Array, alpha: Float64Array): [number, number] {
  let fit = 0;
  let freedom = 0;
  for (let i = 0, at = 0; i < alpha.length; i++, at++) {
    let sum = 0;
    for (let j = 0; j < i; j++, at++) {
      sum += gram[at] * alpha[j];
      freedom += 2 * gram[at] * inverse[at];
    }
    fit += alpha[i] * (2 * sum + gram[at] * alpha[i]);
    freedom += gram[at] * inverse[at];
  }
  return [fit, freedom];
}

/**
 * MacKay's fixed point, on the items at the ascending positions `members`. With K = Σ sG + noise and α = K⁻¹y, each
 * share becomes s ← (s²·αᵀGα + ν·s₀) / (s·tr(K⁻¹G) + ν): its weights' sum of squares over their degrees of freedom.
 */
export function learnShares(problem: Problem, kernels: readonly Kernel[], members: number[]): Shares {
  const size = Math.ceil(members.length / Math.ceil(members.length / BLOCK));
  const blocks: Block[] = [];
  for (let at = 0; at < members.length; at += size)
    blocks.push(blockOf(problem, kernels, members.slice(at, at + size)));
  const matrix = new Float64Array(rowStart(size));
  const scratch = scratchFor(size);
  const prior = (PRIOR_DEGREES * PRIOR_SHARE) / kernels.length;
  let groups = kernels.map(() => 0.5 / kernels.length);
  let noise = 0.5;
  for (let step = 0; step < STEPS; step++) {
    const sums = groups.map(() => ({ fit: 0, freedom: 0 }));
    const residual = { fit: 0, freedom: 0 };
    for (const block of blocks) {
      matrix.fill(INTERCEPT);
      block.grams.forEach((gram, group) => {
        const share = groups[group];
        for (let at = 0; at < gram.length; at++) matrix[at] += share * gram[at];
      });
      block.members.forEach((item, i) => (matrix[rowStart(i) + i] += noiseOf(problem, noise, item)));
      invert(matrix, block.members.length, scratch);
      const alpha = multiply(
        matrix,
        Float64Array.from(block.members, (item) => problem.targets[item]),
      );
      block.grams.forEach((gram, group) => {
        const [fit, freedom] = fitAndFreedom(gram, matrix, alpha);
        sums[group].fit += fit;
        sums[group].freedom += freedom;
      });
      block.members.forEach((item, i) => {
        residual.fit += alpha[i] ** 2 / problem.weights[item];
        residual.freedom += matrix[rowStart(i) + i] / problem.weights[item];
      });
    }
    groups = groups.map(
      (share, at) => (share ** 2 * sums[at].fit + prior) / (share * sums[at].freedom + PRIOR_DEGREES),
    );
    noise = Math.max(LEAST_NOISE, (noise * residual.fit) / residual.freedom);
  }
  return { groups, noise };
}
