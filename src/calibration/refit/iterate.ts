import { clamp } from "../../maths/clamp.ts";
import { rescaled } from "../bank/empirical-bayes.ts";
import type { BankPriors } from "../bank/estimate.ts";
import { GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import { type Hyperparameters, initialValues } from "../hyperparameters.ts";
import { type Curve, CURVE_WIDTH, curveView } from "./plan.ts";
import { type Population, startingPopulation } from "./population.ts";

const IN_LOGITS = [...GAINS, ...MEMORY_EFFECTS];
export const FITTED_EFFECTS = [...IN_LOGITS, ...VARIANCES, "guessing"] as const;
/** In a point, the items are followed by the effects, the scale's zero and unit, and the learners' spread. */
export const SHARED_COORDINATES = FITTED_EFFECTS.length + 3;
/** Acceleration may take no coordinate further than this from where the plain step put it. */
const LONGEST_LEAP = 0.5;
const [STEEPEST, FURTHEST] = [100, 300];

/** The priors of a bank that has learned nothing of its items or learners. Times and the error of a held scale are kept. */
export function unlearned(values: Hyperparameters): BankPriors {
  const { origin, unit, learnerMean, learnerSd, difficultyMean, difficultySd, discriminationSd, effects } =
    initialValues(values.mode);
  return {
    values: {
      ...values,
      origin,
      unit,
      learnerMean,
      learnerSd,
      difficultyMean,
      difficultySd,
      discriminationSd,
      effects,
    },
    topics: { offsets: [], sd: difficultySd },
  };
}

/** Everything that a refit estimates, as it stands between two sweeps. */
export class Iterate {
  readonly curves: Float32Array;
  population: Population;
  private readonly curveAt = curveView();

  constructor(
    readonly items: number,
    formerCurves: number,
    public priors: BankPriors,
  ) {
    this.curves = new Float32Array((items + formerCurves) * CURVE_WIDTH);
    this.population = startingPopulation(priors.values.learnerMean, priors.values.learnerSd);
  }

  /** The view is reused. */
  curve(index: number): Curve {
    return this.curveAt.seek(this.curves, index * CURVE_WIDTH);
  }

  /**
   * Parameter expansion: moves the working scale to θ' = (θ − the learners' mean)·slope, so that they start at 0 and the
   * typical item has slope 1 again. That changes no probability and nothing on the bank's scale, and spares many sweeps.
   */
  standardise(slope: number): void {
    const { population } = this;
    const zero = population.mean;
    for (let item = 0; item < this.items; item++) {
      const curve = this.curve(item);
      curve.intercept -= curve.slope * zero;
      curve.slope /= slope;
    }
    for (const [name, mean] of population.groups) population.groups.set(name, (mean - zero) * slope);
    population.mean = 0;
    population.within *= slope * slope;
    population.between *= slope * slope;
    const { values, topics } = this.priors;
    const effects = { ...values.effects };
    for (const name of IN_LOGITS) effects[name] *= slope;
    for (const name of VARIANCES) effects[name] *= slope * slope;
    const scale = { origin: (values.origin - zero) * slope, unit: values.unit * slope };
    this.priors = {
      topics,
      values: { ...values, ...scale, effects, learnerMean: 0, learnerSd: values.learnerSd * slope },
    };
  }

  /** Absurd priors or answers can set the steps swinging ever wider. No sensible estimate comes near these bounds. */
  confine(): void {
    for (let item = 0; item < this.items; item++) {
      const curve = this.curve(item);
      curve.slope = clamp(curve.slope, 1 / STEEPEST, STEEPEST);
      curve.intercept = clamp(curve.intercept, -FURTHEST * curve.slope, FURTHEST * curve.slope);
    }
    const { values, topics } = this.priors;
    const bounded = (position: number): number => clamp(position, -FURTHEST, FURTHEST);
    this.priors = {
      values: { ...values, origin: bounded(values.origin), difficultyMean: bounded(values.difficultyMean) },
      topics: { ...topics, offsets: topics.offsets.map(bounded) },
    };
  }

  /** As one vector: each item's ln a and d, the shared coordinates, and each group's mean. */
  point(): Float32Array {
    const { effects, origin, unit } = this.priors.values;
    const groups = this.groups();
    const point = new Float32Array(2 * this.items + SHARED_COORDINATES + groups.length);
    for (let item = 0; item < this.items; item++) {
      const { slope, intercept } = this.curve(item);
      point[2 * item] = Math.log(slope);
      point[2 * item + 1] = intercept;
    }
    const scale = [origin, Math.log(unit), 0.5 * Math.log(this.population.within)];
    const rest = [
      ...FITTED_EFFECTS.map((name) => effects[name]),
      ...scale,
      ...groups.map((name) => this.population.groups.get(name)!),
    ];
    point.set(rest, 2 * this.items);
    return point;
  }

  /** Moves toward `target` from `here`, the present point. An effect stays on or off, and within a factor of two. */
  leap(here: Float32Array, target: Float32Array): void {
    let at = 0;
    const next = (): number => here[at] + clamp(target[at] - here[at++], -LONGEST_LEAP, LONGEST_LEAP);
    for (let item = 0; item < this.items; item++) {
      const curve = this.curve(item);
      curve.slope = Math.exp(next());
      curve.intercept = next();
    }
    const effects = { ...this.priors.values.effects };
    for (const name of FITTED_EFFECTS) effects[name] *= clamp(next() / effects[name] || 1, 0.5, 2);
    effects.guessing = Math.min(1, effects.guessing);
    const { values, topics } = rescaled(this.priors, next(), Math.exp(next()));
    this.priors = { topics, values: { ...values, effects } };
    this.population.within = Math.exp(2 * next());
    for (const name of this.groups()) this.population.groups.set(name, next());
  }

  /** Shards answer in any order, so the names set it. */
  private groups(): string[] {
    return [...this.population.groups.keys()].sort();
  }
}
