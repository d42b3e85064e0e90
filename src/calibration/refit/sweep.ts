import { lengthened } from "../../maths/vectors.ts";
import { attenuation, attenuationDerivative } from "../../maths/logistic.ts";
import { GAINS, MEMORY_EFFECTS, VARIANCES } from "../effects.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../evidence.ts";
import { type Replay, startingBelief } from "../learner/state.ts";
import {
  ageOf,
  AGES,
  CURVE_GAINS,
  CURVE_SUMS_GAINS,
  CURVE_SUMS_WIDTH,
  CURVE_WIDTH,
  CURVE_SUMS_WITHIN,
  type CurveSums,
  curveSumsView,
  emptyScorings,
  GROUP_SUMS_WIDTH,
  groupSumsView,
  noLearners,
  type Plan,
  type Scoring,
  type SweepSums,
} from "./plan.ts";
import { RowOrder } from "./row-order.ts";
import { Smoother, STEP_GAINS, STEP_MEMORY } from "./smoother.ts";
import { type Attempt, attemptsOf, ENTRY_WIDTH, entryView, groupOf, type Transcript } from "./transcript.ts";
import { UnaidedLead } from "./unaided-lead.ts";
import { LEAST_KNOWN, SHOWS_SPELLS } from "../parameters.ts";

/**
 * The learners' half of one sweep of a refit. It smooths each learner under the plan's items, and sums the gradient and
 * the information of the marginal likelihood: by Fisher's identity, those of each response at its cavity.
 */
export class Sweep {
  private readonly smoother: Smoother;
  private sums = emptySums();
  private order = new RowOrder();
  /** Each curve's place among the sums, from 1; 0 until it is met. */
  private readonly places: Int32Array;
  private met: number[] = [];
  private curveSums = new Float64Array(256 * CURVE_SUMS_WIDTH);
  private readonly evidence = evidenceView();
  private readonly entry = entryView();
  private readonly groupAt = groupSumsView();
  private readonly sumsAt = curveSumsView();
  private readonly amounts = new Float64Array(MEMORY_EFFECTS.length);
  private readonly meanAmounts = new Float64Array(GAINS.length);
  private readonly keyRevisionOf = (item: number): number =>
    item < this.plan.items ? this.smoother.curve(item).keyRevision : -1;

  /** `end` is the log's last sequence number. */
  constructor(
    private readonly plan: Plan,
    private readonly end: number,
  ) {
    this.smoother = new Smoother(plan, end);
    this.places = new Int32Array(plan.curves.length / CURVE_WIDTH);
  }

  add(transcript: Transcript): void {
    const attempts = attemptsOf(transcript, this.keyRevisionOf);
    if (attempts.length === 0) return;
    const { plan, smoother, sums } = this;
    const name = groupOf(transcript, attempts[0], plan.forms);
    this.smooth(transcript, attempts, plan.groups.get(name));

    if (!sums.groups.has(name)) sums.groups.set(name, new Float64Array(GROUP_SUMS_WIDTH));
    const groupSums = this.groupAt.seek(sums.groups.get(name)!);
    if (transcript.start) sums.counts.started++;
    else {
      groupSums.learners++;
      groupSums.gradient += smoother.startGradient;
      groupSums.squaredGradient += smoother.startGradient ** 2;
      groupSums.information += smoother.startInformation;
    }
    this.addVariances(this.addResponses());
    if (!transcript.start) groupSums.pulled += this.pulled();
    this.addGains();
    sums.counts.learners++;
    if (!plan.first) return;
    this.addOrder(transcript, attempts);
    this.addAges(attempts);
  }

  /** Hands over the sums so far, and starts them again. */
  take(): SweepSums {
    const { met, sums } = this;
    const used = this.curveSums.subarray(0, met.length * CURVE_SUMS_WIDTH);
    const taken = { ...sums, order: this.order.sums, curves: Int32Array.from(met), curveSums: new Float32Array(used) };
    used.fill(0);
    for (const curve of met) this.places[curve] = 0;
    [this.met, this.sums, this.order] = [[], emptySums(), new RowOrder()];
    return taken;
  }

  /**
   * For the end of a refit: the learner as a replay under the new items leaves them, and the evidence of their responses
   * up to the log's `end`, each stamped with its cavity. A learner is judged by their answers, and not by their group.
   * There is no replay for one who has since answered an item, or a key, that the plan does not have.
   */
  restamp(transcript: Transcript): { replay?: Replay; evidence: Float64Array } {
    const { smoother } = this;
    const attempts = attemptsOf(transcript, this.keyRevisionOf);
    smoother.run(transcript.entries, attempts, startingBelief(this.plan.values, transcript.start));
    const rows = new Float64Array(attempts.length * EVIDENCE_WIDTH);
    const { evidence, entry } = this;
    let end = 0;
    for (let index = 0; index < attempts.length; index++) {
      if (entry.seek(transcript.entries, attempts[index].offset).sequence > this.end) continue;
      const step = smoother.step(index);
      evidence.seek(rows, end);
      evidence.item = entry.item;
      evidence.score = entry.score;
      evidence.marks = entry.marks;
      evidence.timeMs = entry.timeMs;
      evidence.option = entry.option;
      evidence.keyRevision = entry.keyRevision;
      evidence.slowness = entry.slowness;
      evidence.ability = step.cavityMean + step.effect;
      evidence.abilityVariance = step.cavityVariance;
      evidence.weight = step.itemWeight;
      end += EVIDENCE_WIDTH;
    }
    let outrun = false;
    for (let offset = 0; offset < transcript.entries.length; offset += ENTRY_WIDTH)
      outrun ||= entry.seek(transcript.entries, offset).keyRevision > this.keyRevisionOf(entry.item);
    const { proficiency, lastAt } = smoother;
    return { replay: outrun ? undefined : { proficiency, lastAt }, evidence: rows.subarray(0, end) };
  }

  private smooth({ entries, start }: Transcript, attempts: Attempt[], groupMean = this.plan.values.learnerMean): void {
    const { values, startVariance } = this.plan;
    const belief = start ? startingBelief(values, start) : { mean: groupMean, sd: Math.sqrt(startVariance) };
    this.smoother.run(entries, attempts, belief);
  }

  /** Gives the mean leverage: the share of each response's residual that its item's estimate has absorbed. */
  private addResponses(): number {
    const { smoother, amounts, plan } = this;
    const { likelihood } = smoother;
    const { memory, guessing, repeats, hints } = this.sums.scorings;
    const unaided = new UnaidedLead();
    for (let index = 0; index < smoother.length; index++) unaided.count(smoother.step(index));
    let [totalGradient, totalInformation, leverage] = [0, 0, 0];
    for (let index = 0; index < smoother.length; index++) {
      const step = smoother.step(index);
      const curve = smoother.curve(step.curve);
      const { slope, chance } = curve;
      const { score, cavityVariance, itemWeight } = step;
      const counts = index < plan.counted;
      const logit = smoother.match(step, curve, curve.marks);
      const { expected } = likelihood;
      if (counts && step.seen === 0) {
        [amounts[0], amounts[1], amounts[2]] = [1, step.unhelpedScore, step.helpedScore];
        addScore(hints, amounts, step.effort * unaided.of(logit, step), step.effort);
      }
      if (counts && step.seen > 0) {
        for (let at = 0; at < MEMORY_EFFECTS.length; at++) amounts[at] = step.numbers[step.offset + STEP_MEMORY + at];
        const weight = step.effort * slope;
        addScore(memory, amounts, weight * likelihood.gradient, weight * slope * likelihood.information);
        [amounts[0], amounts[1]] = [1, slope * step.cavityMean - curve.intercept];
        const fresh = step.effort * step.freshness;
        addScore(repeats, amounts, fresh * likelihood.gradient, fresh * likelihood.information);
      }

      const [gradient, information] = [itemWeight * likelihood.gradient, itemWeight * likelihood.information];
      const variance = slope * slope * cavityVariance;
      // ∂(κ·logit)/∂a = κ·lever, as a steeper slope also widens the logit.
      const lever =
        step.cavityMean + step.effect + 2 * slope * cavityVariance * logit * attenuationDerivative(variance);
      const sums = this.sumsOf(step.curve);
      sums.responses++;
      sums.informationAA += information * lever * lever;
      sums.informationAD -= information * lever;
      sums.informationDD += information;
      sums.gradientA += gradient * lever;
      sums.gradientD -= gradient;
      sums.squaredResiduals +=
        itemWeight * ((score - expected) ** 2 - variance * (attenuation(variance) * expected * (1 - expected)) ** 2);
      sums.partialCredit += itemWeight * score * (1 - score);
      totalGradient += slope * gradient;
      totalInformation += slope * slope * information;
      leverage += slope * slope * information * Math.min(1, information * curve.logitVariance);
      [step.gradient, step.information] = [gradient, information];

      if (chance > 0) {
        // ∂P/∂guessing over ∂P/∂logit = chance / (κ·(P − c)).
        const lift = chance / (attenuation(variance) * Math.max(LEAST_KNOWN, expected - curve.guessing));
        sums.guessingA += information * lift * lever;
        sums.guessingD -= information * lift;
        guessing.gradient[0] += gradient * lift;
        guessing.information[0] += information * lift * lift;
      }
    }
    this.addRelativeGradients(totalGradient / (totalInformation + 0.1));
    return leverage / (totalInformation + 1e-9);
  }

  private pulled(): number {
    const { smoother } = this;
    let pulled = 0;
    for (let index = 0; index < smoother.length; index++) {
      const step = smoother.step(index);
      const { slope, pull } = smoother.curve(step.curve);
      pulled += slope * step.information * pull;
    }
    return pulled;
  }

  /** Scores the gains, with each amount taken from its item's part, and then from the learner's mean as well. */
  private addGains(): void {
    const { smoother, amounts, meanAmounts } = this;
    const { gains, gainsWithin } = this.sums.scorings;
    const counted = Math.min(smoother.length, this.plan.counted);
    /** Fills `amounts`, and gives the response's information about ability. */
    const read = (index: number): number => {
      const step = smoother.step(index);
      const curve = smoother.curve(step.curve);
      for (let at = 0; at < GAINS.length; at++)
        amounts[at] = step.numbers[step.offset + STEP_GAINS + at] - curve.numbers[curve.offset + CURVE_GAINS + at];
      return curve.slope * curve.slope * step.information;
    };
    let total = 1e-9;
    meanAmounts.fill(0);
    for (let index = 0; index < counted; index++) {
      const information = read(index);
      total += information;
      for (let at = 0; at < GAINS.length; at++) meanAmounts[at] += information * amounts[at];
    }
    for (let index = 0; index < counted; index++) {
      const information = read(index);
      const step = smoother.step(index);
      const gradient = smoother.curve(step.curve).slope * step.gradient;
      const sums = this.sumsOf(step.curve);
      sums.countedInformation += information;
      sums.countedGradient += gradient;
      addScore(gains, amounts, gradient, information);
      for (let at = 0; at < GAINS.length; at++) {
        const within = amounts[at] - meanAmounts[at] / total;
        sums.numbers[sums.offset + CURVE_SUMS_GAINS + at] += information * amounts[at];
        sums.numbers[sums.offset + CURVE_SUMS_WITHIN + at] += information * within;
        gainsWithin.information[at * (GAINS.length + 1)] += information * within * within;
      }
    }
  }

  private addOrder({ entries }: Transcript, attempts: Attempt[]): void {
    const { smoother, end } = this;
    const responses = {
      length: attempts.length,
      scoreAt: (index: number): number => smoother.step(index).score,
      itemAt: (index: number): number => smoother.step(index).item,
      placeAt: (index: number): number => attempts[index].sequence / end,
    };
    this.order.add(responses, this.entry.seek(entries).newestItem);
  }

  /** A drift is judged against the learner's other answers, so that a run of strong learners does not pass for one. */
  private addRelativeGradients(meanResidual: number): void {
    const { smoother } = this;
    for (let index = 0; index < smoother.length; index++) {
      const step = smoother.step(index);
      if (smoother.curve(step.item).formerCurve === 0) continue;
      const explained = step.information * smoother.curve(step.curve).slope * meanResidual;
      this.sumsOf(step.curve).relativeGradient -= step.gradient - explained;
    }
  }

  /** Learners are independent, so the products of their gradients estimate the information (Berndt, Hall, Hall and Hausman). */
  private addVariances(leverage: number): void {
    const { amounts, sums } = this;
    const { counts } = sums;
    const { explained, expected, length, proficiency } = this.smoother;
    VARIANCES.forEach((name, at) => {
      const shown = (name !== "processVariance" && name !== "formVariance") || length >= SHOWS_SPELLS;
      amounts[at] = shown ? (explained[name] - (1 - leverage) * expected[name]) / 2 : 0;
    });
    addScore(sums.scorings.variances, amounts, 1, 1);
    if (proficiency.topicPractice === 0) return;
    counts.topical++;
    counts.topicMix++;
    for (const { practice } of proficiency.topics.values())
      counts.topicMix -= (practice / proficiency.topicPractice) ** 2;
  }

  private addAges(attempts: Attempt[]): void {
    const { smoother, sums } = this;
    for (let index = 0; index < attempts.length; index++) {
      const { item } = smoother.step(index);
      if (smoother.curve(item).formerCurve === 0) continue;
      if (!sums.ages.has(item)) sums.ages.set(item, new Float32Array(AGES));
      sums.ages.get(item)![ageOf(attempts[index].sequence, this.end)]++;
    }
  }

  private sumsOf(curve: number): CurveSums {
    const place = (this.places[curve] ||= this.met.push(curve));
    if (place * CURVE_SUMS_WIDTH > this.curveSums.length)
      this.curveSums = lengthened(this.curveSums, 2 * this.curveSums.length);
    return this.sumsAt.seek(this.curveSums, (place - 1) * CURVE_SUMS_WIDTH);
  }
}

function emptySums(): Omit<SweepSums, "curves" | "curveSums" | "order"> {
  return { groups: new Map(), scorings: emptyScorings(), counts: noLearners(), ages: new Map() };
}

/** Adds g·x to the gradient, and I·x·xᵀ to the information. */
function addScore(scoring: Scoring, amounts: Float64Array, gradient: number, information: number): void {
  const size = scoring.gradient.length;
  for (let row = 0; row < size; row++) {
    scoring.gradient[row] += gradient * amounts[row];
    for (let column = 0; column < size; column++)
      scoring.information[row * size + column] += information * amounts[row] * amounts[column];
  }
}
