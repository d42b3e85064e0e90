/** Ridge regression with one learned weight for each feature group, solved as a Gaussian process. */
import * as z from "zod";
import { mean, weightedMean } from "../../../maths/statistics.ts";
import { dealFolds, heldOutSets } from "../example.ts";
import { boundedSchema } from "../design.ts";
import { entry, invert, multiply, rowStart } from "../symmetric.ts";
import { GROUPS, RATED_GROUPS, type GroupName, type Input } from "./groups.ts";
import type { GroupKernel, Kernel } from "./kernel.ts";
import {
  INTERCEPT,
  fitVarianceComponents,
  noiseOf,
  type Problem,
  type VarianceComponents,
} from "./variance-components.ts";
import { termSchema, termValue, type Term } from "./term.ts";

/** Predicts a standardised target as `intercept` plus its terms. */
export const fitSchema = z.object({ intercept: boundedSchema, terms: z.array(termSchema).max(32) });
type Fit = z.infer<typeof fitSchema>;

/** An item's prediction by a model that saw neither it nor its group. */
export interface HeldOut {
  /** From each of the item's `withFewerTraces`, and last from all that it has: with its ratings, and without. */
  predictions: { rated: number; unrated: number }[];
  /** How much of each is owed to the embedding. */
  embedding: number;
}

export interface FitRequest extends Problem {
  groups: readonly GroupKernel[];
  /** Which items are held out together: a group always, and a stretch to measure what a new one costs. */
  examples: readonly { group?: string; stretch: string }[];
  /** The same item with fewer traces. */
  withFewerTraces?: (item: number) => Input[];
}

export interface GroupsFit {
  fit: Fit;
  heldOut: HeldOut[];
  /** What the mean squared error grows by when whole stretches are held out. */
  stretchVariance: number;
}

/** Up to this many items the shares are learned again for each fold. Beyond it, one item barely moves them. */
const NESTED_UP_TO = 250;
const FOLDS = 5;

interface Solution extends VarianceComponents {
  inverse: Float64Array;
  alpha: Float64Array;
}

function solve(problem: Problem, kernels: readonly Kernel[], shares: VarianceComponents): Solution {
  const inverse = new Float64Array(rowStart(problem.inputs.length)).fill(INTERCEPT);
  problem.inputs.forEach((input, item) => {
    const start = rowStart(item);
    kernels.forEach((kernel, group) => {
      const row = kernel.row(input, item + 1);
      const scale = shares.groups[group] / kernel.spread;
      for (let other = 0; other <= item; other++) inverse[start + other] += scale * row[other];
    });
    inverse[start + item] += noiseOf(problem, shares.noise, item);
  });
  invert(inverse, problem.inputs.length);
  return { ...shares, inverse, alpha: multiply(inverse, problem.targets) };
}

/** The residuals of a set S when it is left out, without refitting: r = (K⁻¹[S, S])⁻¹·α[S]. */
function residualsWithout({ inverse, alpha }: Solution, set: number[]): Float64Array {
  const corner = new Float64Array(rowStart(set.length));
  for (let i = 0, at = 0; i < set.length; i++)
    for (let j = 0; j <= i; j++) corner[at++] = inverse[entry(set[i], set[j])];
  invert(corner, set.length);
  return multiply(
    corner,
    Float64Array.from(set, (item) => alpha[item]),
  );
}

/** The coefficients once that set is left out: α − K⁻¹[:, S]·r. */
function alphaWithout({ inverse, alpha }: Solution, set: number[], residuals: Float64Array): Float64Array {
  const rest = alpha.slice();
  set.forEach((item, at) => {
    for (let other = 0; other < rest.length; other++) rest[other] -= inverse[entry(item, other)] * residuals[at];
  });
  return rest;
}

function stretchVarianceOf(request: FitRequest, solution: Solution): number {
  const stretches = heldOutSets(request.examples.map(({ stretch }) => ({ group: stretch })));
  if (stretches.length < 2) return 0;
  const squaredError = (sets: number[][]): number =>
    weightedMean(
      sets.flatMap((set) => Array.from(residualsWithout(solution, set), (residual) => residual ** 2)),
      sets.flat().map((item) => 1 / noiseOf(request, solution.noise, item)),
    );
  return Math.max(0, squaredError(stretches) - squaredError(heldOutSets(request.examples)));
}

export function fitGroups(request: FitRequest): GroupsFit {
  const { inputs, targets, examples, groups: used } = request;
  const kernels = used.map(({ kernel }) => kernel);
  const everyone = inputs.map((_, item) => item);
  const whole = solve(request, kernels, fitVarianceComponents(request, kernels, everyone));

  const heldOut = Array<HeldOut>(inputs.length);
  const holdOut = (solution: Solution, set: number[]): void => {
    const residuals = residualsWithout(solution, set);
    const alpha = alphaWithout(solution, set, residuals);
    const expansions = kernels.map((kernel) => kernel.expansion(alpha));
    const part = (input: Input, counts: (name: GroupName) => boolean): number =>
      used.reduce((sum, { name, kernel }, group) => {
        if (!counts(name)) return sum;
        return sum + (solution.groups[group] / kernel.spread) * expansions[group](input);
      }, 0);
    const traced = (input: Input): number => part(input, (name) => GROUPS[name].traced);
    const rated = (input: Input): number => part(input, (name) => RATED_GROUPS.includes(name));
    const withAndWithoutRatings = (input: Input, predicted: number): HeldOut["predictions"][number] => ({
      rated: predicted,
      unrated: input.ratings ? predicted - rated(input) + rated({ ...input, ratings: undefined }) : predicted,
    });
    set.forEach((item, at) => {
      const predicted = targets[item] - residuals[at];
      const reduced = request.withFewerTraces?.(item) ?? [];
      const untraced = reduced.length > 0 ? predicted - traced(inputs[item]) : 0;
      heldOut[item] = {
        predictions: [
          ...reduced.map((input) => withAndWithoutRatings(input, untraced + traced(input))),
          withAndWithoutRatings(inputs[item], predicted),
        ],
        embedding: part(inputs[item], (name) => name === "embedding"),
      };
    });
  };
  const sets = heldOutSets(examples);
  if (inputs.length > NESTED_UP_TO) for (const set of sets) holdOut(whole, set);
  else {
    const folds = dealFolds(examples, FOLDS);
    for (const fold of new Set(folds)) {
      const others = everyone.filter((item) => folds[item] !== fold);
      const solution = solve(request, kernels, fitVarianceComponents(request, kernels, others));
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
    term.centre = mean(inputs.map((input) => termValue(term, input)));
    intercept += term.centre;
    return term;
  });
  return { fit: { intercept, terms }, heldOut, stretchVariance: stretchVarianceOf(request, whole) };
}
