import { Likelihood } from "../../irt/likelihood.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { clamp } from "../../maths/clamp.ts";
import { attenuation } from "../../maths/logistic.ts";
import { layout } from "../codec/view.ts";
import { GAINS, MEMORY_EFFECTS, noVariances, totalEffect, type Variances } from "../effects.ts";
import { creditedScore, helpedShare, helpOf, isVariant } from "../learner/aid.ts";
import {
  freshness,
  gapBetween,
  type Memory,
  recollect,
  remember,
  shareOnItem,
  weightOnLearner,
} from "../learner/memory.ts";
import {
  blankPrediction,
  countResponse,
  formPersistence,
  newProficiency,
  practise,
  predictAbility,
  type Proficiency,
  readPractice,
  topicOf,
  updateAbility,
  varianceAt,
} from "../learner/proficiency.ts";
import { widening } from "../learner/retention.ts";
import { effortOf } from "../learner/timing.ts";
import { ageOf, type Curve, CURVE_WIDTH, curveView, type Plan } from "./plan.ts";
import { type Attempt, entryView } from "./transcript.ts";

/** One response, as the smoother works on it. */
const STEP = layout([
  "item",
  "curve",
  // After any help is allowed for. Then the score as it was given, in two parts by whether it had help.
  "score",
  "unhelpedScore",
  "helpedScore",
  "effort",
  "freshness",
  "learnerWeight",
  "itemWeight",
  "persistence",
  "clock",
  ...GAINS,
  ...MEMORY_EFFECTS,
  // Σ amount·effect.
  "effect",
  // The ability, without that effect, by all the learner's other responses.
  "cavityMean",
  "cavityVariance",
  // What the filter had before the response, and what the response gave it.
  "loading",
  "overallVariance",
  "widening",
  "formVariance",
  "sitePrecision",
  "conditionalInformation",
  "gradient",
  "information",
]);

export const STEP_GAINS = STEP.at.practiceGain;
export const STEP_MEMORY = STEP.at.seen;
export type Step = ReturnType<typeof STEP.view>;

/** The gradient of the later responses' log likelihood in one effect, that of a unit of θ, and the information. */
interface Adjoint {
  gradient: number;
  overall: number;
  information: number;
}

/** A third pass leaves the error of simulated quizzes the same to three places. */
const PASSES = 2;
/** A response that says nothing keeps this much precision, so that its cavity can be worked out like any other. */
const LEAST_PRECISION = 1e-6;

/**
 * Expectation propagation over one learner's responses. Each pass runs the live model's Kalman filter forward, on one
 * Gaussian site a response, and then a disturbance smoother backward (Bryson-Frazier; de Jong's deletion residuals). That
 * gives each response its cavity: what the learner's other responses say of the ability that it was given at.
 */
export class Smoother {
  length = 0;
  /** The belief after the last response. */
  proficiency = newProficiency(0, 1);
  lastAt = 0;
  /** The log likelihood's gradient and information in the mean of the learner's start. */
  startGradient = 0.5;
  startInformation = 0.5;
  /** For each variance, the two halves of its gradient, (explained − expected) / 2, over the counted responses. */
  readonly explained = noVariances();
  readonly expected = noVariances();
  readonly likelihood = new Likelihood();
  private steps = new Float64Array(0);
  /** The variance of each topic of each response, as the filter met it, and how far time had widened it. */
  private readonly topicVariances: number[] = [];
  private readonly topicWidenings: number[] = [];
  private readonly stepAt = STEP.view();
  private readonly entry = entryView();
  private readonly curveAt = curveView();
  private readonly prediction = blankPrediction();

  /** `end` is the last sequence number of the log that the learners come from. */
  constructor(
    private readonly plan: Plan,
    private readonly end: number,
  ) {}

  step(index: number): Step {
    return this.stepAt.seek(this.steps, index * STEP.width);
  }

  curve(index: number): Curve {
    return this.curveAt.seek(this.plan.curves, index * CURVE_WIDTH);
  }

  run(entries: Float64Array, attempts: Attempt[], start: Belief): void {
    this.lay(entries, attempts);
    for (let pass = 0; pass < PASSES; pass++) {
      this.filter(start, pass === 0);
      this.smooth();
    }
  }

  /**
   * Sets `likelihood` for a response at its cavity, and gives its logit. The item's own uncertainty flattens the curve,
   * but does not discount the response, as the item's estimate already rests on it.
   */
  match(step: Step, { slope, intercept, logitVariance, guessing }: Curve, weight: number): number {
    const variance = slope * slope * step.cavityVariance;
    const flattening = attenuation(variance + logitVariance) / attenuation(variance);
    const logit = flattening * (slope * (step.cavityMean + step.effect) - intercept);
    this.likelihood.match(logit, variance, guessing, step.score, weight);
    return logit;
  }

  private topicsOf(item: number): readonly number[] {
    return this.plan.topicSets[this.curve(item).topicSet];
  }

  /** Works out what does not depend on the learner's ability: each response's weights, and its amounts of each effect. */
  private lay(entries: Float64Array, attempts: Attempt[]): void {
    const { effects } = this.plan.values;
    const proficiency = (this.proficiency = newProficiency(0, 1));
    const memories = new Map<number, Memory>();
    const { entry } = this;
    this.length = attempts.length;
    if (this.steps.length < this.length * STEP.width) this.steps = new Float64Array(this.length * STEP.width);
    let [clock, lastAt] = [0, 0];
    for (let index = 0; index < attempts.length; index++) {
      const { offset, at, sequence, aid } = attempts[index];
      const { item, score: given, timeMs } = entry.seek(entries, offset);
      const topics = this.topicsOf(item);
      const curve = this.curve(item);
      const step = this.step(index);
      const gap = gapBetween(lastAt, at);
      clock += gap;
      if (at > 0) lastAt = at;
      const memory = (!isVariant(aid) && memories.get(item)) || { count: 0, clock: 0, response: 0, recall: 0 };
      if (isVariant(aid)) memories.delete(item);
      else if (memory.count === 0) memories.set(item, memory);
      const help = helpOf(aid, memory);
      const score = creditedScore(given, help, effects.hintCredit);

      step.item = item;
      step.curve = curve.formerCurve > 0 && ageOf(sequence, this.end) > curve.driftAge ? curve.formerCurve : item;
      step.score = score;
      step.unhelpedScore = help === 0 ? given : 0;
      step.helpedScore = help === 0 ? 0 : given * helpedShare(help);
      step.effort = effortOf(timeMs, curve.rapidLimit);
      step.freshness = freshness(memory, clock, index);
      step.learnerWeight = step.effort * weightOnLearner(memory, step.freshness, effects.repeatWeight);
      step.itemWeight = step.learnerWeight * shareOnItem(memory, this.plan.values.learners);
      step.persistence = index === 0 ? 0 : formPersistence(gap);
      step.clock = clock;
      readPractice(proficiency, topics, clock, step);
      recollect(memory, clock, index, step);
      step.effect = totalEffect(step, effects);
      remember(memory, clock, index + 1, score);
      for (const topic of topics) topicOf(proficiency, topic, effects);
      practise(proficiency, topics, clock, step.effort, score);
      countResponse(proficiency, topics, at, score, step.effort * step.freshness);
    }
    this.lastAt = lastAt;
  }

  /**
   * With the gradient g and information I at a cavity N(m, v), a response's site has precision λ = I / (1 − I·v) and shift
   * (g + I·m) / (1 − I·v). The first pass has only the earlier responses for a cavity, as the live model does.
   */
  private filter(start: Belief, first: boolean): void {
    const { prediction, likelihood, topicVariances } = this;
    const { effects } = this.plan.values;
    const proficiency = restart(this.proficiency, start, effects);
    for (let index = 0; index < this.length; index++) {
      const step = this.step(index);
      const topics = this.topicsOf(step.item);
      const { clock } = step;
      predictAbility(proficiency, topics, step.persistence, clock, effects, prediction);
      if (first) [step.cavityMean, step.cavityVariance] = [prediction.mean, prediction.variance];

      const curve = this.curve(step.curve);
      const { slope } = curve;
      this.match(step, curve, step.learnerWeight * curve.marks);
      const atCavity = slope * slope * likelihood.information;
      const inflation = 1 / (1 - atCavity * step.cavityVariance);
      const precision = Math.max(LEAST_PRECISION, atCavity * inflation);
      const pull = slope * likelihood.gradient * inflation + precision * (step.cavityMean - prediction.mean);

      const damping = 1 / (1 + precision * prediction.variance);
      step.loading = prediction.loading;
      step.overallVariance = prediction.overallVariance;
      step.widening = widening(proficiency, clock);
      step.formVariance = prediction.formVariance;
      step.sitePrecision = precision;
      step.conditionalInformation = precision / (1 + precision * (prediction.formVariance + prediction.topicVariance));
      step.gradient = pull * damping;
      step.information = precision * damping;
      // Until the smoother replaces them, the cavity's fields hold the prediction.
      [step.cavityMean, step.cavityVariance] = [prediction.mean, prediction.variance];
      for (const topic of topics) {
        const effect = proficiency.topics.get(topic)!;
        topicVariances.push(varianceAt(effect, clock, effects));
        this.topicWidenings.push(widening(effect, clock));
      }
      updateAbility(proficiency, topics, prediction, pull * damping, precision * damping, effects);
      proficiency.clock = clock;
      for (const topic of topics) proficiency.topics.get(topic)!.clock = clock;
    }
  }

  /**
   * The filter is in two stages (Friedland): form and topics given θ, then θ. Going back, each has an adjoint r with
   * information N. With the gains K, a response's residual is u = g − Σ K·r, of precision D = I + Σ K²·N less what θ
   * explains. Its cavity lies u/D below its site, and has the variance 1/D − 1/λ.
   */
  private smooth(): void {
    const { explained, expected, topicVariances } = this;
    const form: Adjoint = { gradient: 0, overall: 0, information: 0 };
    const byTopic = new Map<number, Adjoint>();
    const met: Adjoint[] = [];
    let [overallGradient, overallInformation, smoothedVariance] = [0, 0, 0];
    Object.assign(explained, noVariances());
    Object.assign(expected, explained);
    /** Scores a disturbance of this share of a variance, which enters an effect just before the responses so far. */
    const disturb = (variance: keyof Variances, share: number, adjoint: Adjoint): void => {
      explained[variance] += share * adjoint.gradient ** 2;
      expected[variance] += share * Math.max(0, adjoint.information - adjoint.overall ** 2 * smoothedVariance);
    };

    for (let index = this.length - 1; index >= 0; index--) {
      const step = this.step(index);
      const { loading, overallVariance, conditionalInformation, sitePrecision, persistence } = step;
      const counts = index < this.plan.counted;
      if (counts) {
        explained.processVariance += overallGradient ** 2;
        expected.processVariance += overallInformation;
      }
      const overallGain = loading * overallVariance * step.information;
      let residual = step.gradient - overallGain * overallGradient;
      overallGradient += loading * residual;
      overallInformation = overallInformation * (1 - loading * overallGain) ** 2 + loading * loading * step.information;
      if (counts) {
        explained.absenceVariance += step.widening * overallGradient ** 2;
        expected.absenceVariance += step.widening * overallInformation;
      }

      const formGain = step.formVariance * conditionalInformation;
      residual -= formGain * form.gradient;
      let overall = loading * conditionalInformation - formGain * form.overall;
      let precision = conditionalInformation + formGain * formGain * form.information;
      const topics = this.topicsOf(step.item);
      const share = 1 / topics.length;
      const base = topicVariances.length - topics.length;
      for (let at = 0; at < topics.length; at++) {
        let adjoint = byTopic.get(topics[at]);
        if (!adjoint) byTopic.set(topics[at], (adjoint = { gradient: 0, overall: 0, information: 0 }));
        if (counts) disturb("topicProcessVariance", 1, adjoint);
        const gain = share * topicVariances[base + at] * conditionalInformation;
        residual -= gain * adjoint.gradient;
        overall -= gain * adjoint.overall;
        precision += gain * gain * adjoint.information;
        met[at] = adjoint;
      }
      smoothedVariance = overallVariance * (1 - overallVariance * overallInformation);
      absorb(form, 1, formGain, residual, overall, precision);
      for (let at = topics.length - 1; at >= 0; at--) {
        const gain = share * topicVariances.pop()! * conditionalInformation;
        absorb(met[at], share, gain, residual, overall, precision);
        const widened = this.topicWidenings.pop()!;
        if (counts) disturb("absenceVariance", widened, met[at]);
      }
      if (counts) disturb("formVariance", 1 - persistence * persistence, form);
      form.gradient *= persistence;
      form.overall *= persistence;
      form.information *= persistence * persistence;

      const deletion = clamp(precision - overall * overall * smoothedVariance, step.information, sitePrecision);
      const site = step.cavityMean + step.gradient / step.information;
      step.cavityMean = site - residual / deletion;
      step.cavityVariance = Math.max(0, 1 / deletion - 1 / sitePrecision);
    }
    let topics = 0;
    for (const topic of this.proficiency.topics.keys())
      if (topics++ < this.plan.counted) disturb("topicVariance", 1, byTopic.get(topic)!);
    this.startGradient = overallGradient;
    this.startInformation = overallInformation;
  }
}

/** Takes a response, in which an effect has this share and this gain, into the effect's adjoint. */
function absorb(
  adjoint: Adjoint,
  share: number,
  gain: number,
  residual: number,
  overall: number,
  precision: number,
): void {
  adjoint.gradient += share * residual;
  adjoint.overall += share * overall;
  adjoint.information += share * (share * precision - 2 * gain * adjoint.information);
}

/** Puts the beliefs back to the start, and keeps the counts of practice. */
function restart(proficiency: Proficiency, { mean, sd }: Belief, { topicVariance }: Variances): Proficiency {
  proficiency.mean = mean;
  proficiency.variance = sd * sd;
  proficiency.clock = 0;
  proficiency.form.intercept = proficiency.form.slope = proficiency.form.variance = 0;
  for (const effect of proficiency.topics.values()) {
    effect.intercept = effect.slope = 0;
    effect.variance = topicVariance;
    effect.clock = Infinity;
  }
  return proficiency;
}
