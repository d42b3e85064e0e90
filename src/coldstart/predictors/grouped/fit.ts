/** Ridge regression with one learned weight for each feature group, solved as a Gaussian process. */
import * as z from "zod";
import { mean } from "../../../maths/moments.ts";
import { dot } from "../../../maths/vectors.ts";
import { dealFolds, heldOutSets } from "../example.ts";
import { boundedSchema } from "../scaling.ts";
import { entry, invert, multiply, rowStart } from "../symmetric.ts";
import { GROUPS, type GroupName, type Reading } from "./groups.ts";
import { kernelOf, type Kernel } from "./kernel.ts";
import { INTERCEPT, learnShares, noiseOf, type Problem, type Shares } from "./shares.ts";
import { termSchema, termValue, type Term } from "./term.ts";

/** Predicts a standardised target as `intercept` plus its terms. */
export const fitSchema = z.object({ intercept: boundedSchema, terms: z.array(termSchema).max(32) });
export type Fit = z.infer<typeof fitSchema>;

/** An item's prediction by a model that saw neither it nor its group. */
export interface HeldOut {
  mean: number;
  /** How much of that is owed to the embedding. */
  embedding: number;
  /** The prediction from each of the item's `lesserReadings`. */
  lesser: number[];
}

export interface FitRequest extends Problem {
  groups: readonly GroupName[];
  /** Which items are held out together. */
  examples: readonly { group?: string }[];
  /** The same item with fewer traces. */
  lesserReadings?: (item: number) => Reading[];
}

/** Up to this many items the shares are learned again for each fold. Beyond it, one item barely moves them. */
const NESTED_UP_TO = 250;
const FOLDS = 5;

interface Solution extends Shares {
  inverse: Float64Array;
  alpha: Float64Array;
}

function solve(problem: Problem, kernels: readonly Kernel[], shares: Shares): Solution {
  const inverse = new Float64Array(rowStart(problem.readings.length)).fill(INTERCEPT);
  problem.readings.forEach((reading, item) => {
    const start = rowStart(item);
    kernels.forEach((kernel, group) => {
      const row = kernel.row(reading, item + 1);
      const scale = shares.groups[group] / kernel.spread;
      for (let other = 0; other <= item; other++) inverse[start + other] += scale * row[other];
    });
    inverse[start + item] += noiseOf(problem, shares.noise, item);
  });
  invert(inverse, problem.readings.length);
  return { ...shares, inverse, alpha: multiply(inverse, problem.targets) };
}

/** Leaves a set S out without refitting: its residuals are r = (K⁻¹[S, S])⁻¹·α[S], and α becomes α − K⁻¹[:, S]·r. */
function leaveOut({ inverse, alpha }: Solution, set: number[]): { residuals: Float64Array; alpha: Float64Array } {
  const corner = Float64Array.from(set.flatMap((i, at) => set.slice(0, at + 1).map((j) => inverse[entry(i, j)])));
  invert(corner, set.length);
  const residuals = multiply(
    corner,
    Float64Array.from(set, (item) => alpha[item]),
  );
  const rest = alpha.slice();
  set.forEach((item, at) => {
    for (let other = 0; other < rest.length; other++) rest[other] -= inverse[entry(item, other)] * residuals[at];
  });
  return { residuals, alpha: rest };
}

export function fitGroups(request: FitRequest): { fit: Fit; heldOut: HeldOut[] } {
  const { readings, targets, examples } = request;
  const used = request.groups.flatMap((name) => {
    const kernel = kernelOf(name, readings);
    return kernel ? { name, kernel } : [];
  });
  const kernels = used.map(({ kernel }) => kernel);
  const everyone = readings.map((_, item) => item);
  const whole = solve(request, kernels, learnShares(request, kernels, everyone));

  const heldOut = Array<HeldOut>(readings.length);
  const holdOut = (solution: Solution, set: number[]): void => {
    const { residuals, alpha } = leaveOut(solution, set);
    const part = (reading: Reading, counts: (name: GroupName) => boolean): number =>
      used.reduce((sum, { name, kernel }, group) => {
        if (!counts(name)) return sum;
        return sum + (solution.groups[group] / kernel.spread) * dot(alpha, kernel.row(reading, readings.length));
      }, 0);
    const traced = (reading: Reading): number => part(reading, (name) => GROUPS[name].traced);
    set.forEach((item, at) => {
      const predicted = targets[item] - residuals[at];
      const lesser = request.lesserReadings?.(item) ?? [];
      const untraced = lesser.length > 0 ? predicted - traced(readings[item]) : 0;
      heldOut[item] = {
        mean: predicted,
        embedding: part(readings[item], (name) => name === "embedding"),
        lesser: lesser.map((reading) => untraced + traced(reading)),
      };
    });
  };
  const sets = heldOutSets(examples);
  if (readings.length > NESTED_UP_TO) for (const set of sets) holdOut(whole, set);
  else {
    const folds = dealFolds(examples, FOLDS);
    for (const fold of new Set(folds)) {
      const others = everyone.filter((item) => folds[item] !== fold);
      const solution = solve(request, kernels, learnShares(request, kernels, others));
      for (const set of sets) if (folds[set[0]] === fold) holdOut(solution, set);
    }
  }

  let intercept = whole.alpha.reduce((sum, value) => sum + INTERCEPT * value, 0);
  const terms = used.map(({ name, kernel }, group): Term => {
    const share = whole.groups[group];
    const term = {
      group: name,
      share,
      centre: 0,
      body: kernel.body(whole.alpha.map((a) => (a * share) / kernel.spread)),
    };
    term.centre = mean(readings.map((reading) => termValue(term, reading)));
    intercept += term.centre;
    return term;
  });
  return { fit: { intercept, terms }, heldOut };
}
