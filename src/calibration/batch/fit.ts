import type { ItemParameters } from "../../irt/curve.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { Cohorts } from "./cohorts.ts";
import { Coordinates, type Model } from "./coordinates.ts";
import { findForms } from "./forms.ts";
import { fullCovariance } from "./full-covariance.ts";
import { type ItemEstimate, itemEstimate } from "./item-estimate.ts";
import { type LearnerRows, learnerRows, type Repeats, type ResponseColumns } from "./learner-rows.ts";
import { maximise } from "./maximise.ts";
import { Objective } from "./objective.ts";
import { observeInformation } from "./observed-information.ts";
import { difficultyPrior } from "./priors.ts";
import type { Steps } from "./steps.ts";
import { partlyCredited, reweigh } from "./weights.ts";

export type { ItemParameters, Model, Repeats, ResponseColumns };

/** Partial credit's weights and the curves are fitted in turn, until no weight changes by more than this share. */
const WEIGHT_TOLERANCE = 0.01;
const MOST_WEIGHINGS = 30;

export interface FitOptions {
  /** 2PL by default. */
  model?: Model;
  /** Weak priors, on by default. Off, the estimates are plain marginal maximum likelihood. */
  priors?: boolean;
  /** Anchors. They keep their parameters, and everything else lands on their scale. */
  fixed?: ReadonlyMap<number, ItemParameters>;
  /** A known c for each item, under the 1PL or 2PL. */
  guessing?: ArrayLike<number>;
  /** The first attempt by default. */
  repeats?: Repeats;
  /** Each learner's cohort, numbered from 0. Cohort 0 is the reference, and each other gets its own mean and sd. */
  cohorts?: ArrayLike<number>;
  /** Whether an item with partial credit counts for as much as its scores tell. Otherwise each is one response. */
  weighMarks?: boolean;
}

export interface FitProgress {
  iterations: number;
}

export interface ItemFit extends ItemEstimate {
  /** What the responses alone say of the difficulty, with the fit's prior divided out. Null if that is next to nothing. */
  evidence: Belief | null;
  fixed: boolean;
  /** How many learners met the item, and their mean score. */
  learners: number;
  meanScore: number;
  /** How many right-or-wrong responses one of its scores counts as. */
  weight: number;
  /** Between the score and the ability shown on the other items. NaN where either does not vary. */
  correlation: number;
}

export interface Fit {
  logLikelihood: number;
  converged: boolean;
  iterations: number;
  /** The reference cohort's distribution: N(0, 1) unless anchors set the scale. */
  population: Belief;
  /** Every cohort's distribution, and each learner's cohort. */
  cohorts: (Belief & { learners: number })[];
  cohortOf: ArrayLike<number>;
  /** The responses that were fitted: one for each learner and item. */
  rows: LearnerRows;
  item(item: number): ItemFit;
  /** The posterior mean (EAP) and sd. */
  ability(learner: number): Belief;
}

/**
 * Fits item parameters by marginal maximum likelihood. Each step handles a bounded number of responses, or makes a few
 * passes over the items, so a caller can let other work run between steps.
 */
export function* fitSteps(responses: ResponseColumns, options: FitOptions = {}): Generator<FitProgress, Fit> {
  const progress = { iterations: 0 };
  const steps = fitWith(responses, options, progress);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield progress;
  }
}

/** `fitSteps`, run to its end. */
export function fit(responses: ResponseColumns, options?: FitOptions, onStep?: (progress: FitProgress) => void): Fit {
  const steps = fitSteps(responses, options);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    onStep?.(step.value);
  }
}

function* fitWith(responses: ResponseColumns, options: FitOptions, progress: FitProgress): Steps<Fit> {
  const { model = "2pl", priors = true, fixed = new Map<number, ItemParameters>(), repeats = "first" } = options;
  const rows = yield* learnerRows(responses, repeats);
  const guessing = options.guessing ?? new Float32Array(rows.items);
  const guessable = Uint8Array.from(guessing, (c) => Number(c > 0 || model === "3pl"));
  for (const [item, { c }] of fixed) guessable[item] = Number(c > 0);
  const cohorts = new Cohorts(rows, options.cohorts);
  const forms = yield* findForms(rows, guessable, cohorts.of);
  const coordinates = new Coordinates(rows, cohorts, model, priors, fixed, guessing);
  const objective = new Objective(rows, forms, coordinates, priors);
  const point = coordinates.start.slice();

  const climb = (): Steps<boolean> => maximise(objective, point, () => progress.iterations++);
  let converged = yield* climb();
  const partial = options.weighMarks ? partlyCredited(responses) : undefined;
  for (
    let round = 0, change = Infinity;
    partial?.includes(1) && change > WEIGHT_TOLERANCE && round < MOST_WEIGHINGS;
    round++
  ) {
    change = yield* reweigh(objective, partial);
    converged = yield* climb();
  }
  const covariance = (yield* fullCovariance(objective, point)) ?? objective.covariance;
  const correlations = yield* observeInformation(objective);
  objective.complete(point, 0);

  const { curves, likelihood, logLikelihood } = objective;
  const population = coordinates.population(point);
  const onScale = (mean: number, sd: number): Belief => ({
    mean: population.mean + population.sd * mean,
    sd: population.sd * sd,
  });
  const standardPrior = priors ? difficultyPrior(coordinates, curves) : { mean: 0, sd: Infinity };
  const prior = onScale(standardPrior.mean, standardPrior.sd);
  return {
    logLikelihood,
    converged,
    iterations: progress.iterations,
    population,
    cohorts: cohorts.beliefs.map(({ mean, sd }, cohort) => ({
      ...onScale(mean, sd),
      learners: cohorts.learners[cohort],
    })),
    cohortOf: cohorts.of,
    rows,
    ability: (learner) => onScale(likelihood.mean[learner], likelihood.sd[learner]),
    item(item) {
      const { discrimination, difficulty, guessing } = itemEstimate(item, coordinates, point, curves, covariance);
      const learners = rows.met[item];
      return {
        discrimination,
        difficulty,
        guessing,
        evidence: learners === 0 || fixed.has(item) ? null : divide(difficulty, prior),
        fixed: fixed.has(item),
        learners,
        meanScore: rows.credit[item] / learners,
        weight: objective.weights[item],
        correlation: correlations[item],
      };
    },
  };
}

function divide(belief: Belief, prior: Belief): Belief | null {
  const precision = belief.sd ** -2 - prior.sd ** -2;
  if (!(precision > 0.05 * prior.sd ** -2)) return null;
  return { mean: (belief.mean / belief.sd ** 2 - prior.mean / prior.sd ** 2) / precision, sd: precision ** -0.5 };
}
