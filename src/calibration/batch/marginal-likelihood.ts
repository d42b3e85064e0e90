import { clamp } from "../../maths/clamp.ts";
import type { Cohorts } from "./cohorts.ts";
import type { Forms } from "./forms.ts";
import { type Curves, GUESSING, INTERCEPT, type ItemSums, SLOPE } from "./item-sums.ts";
import type { LearnerRows } from "./learner-rows.ts";
import { inTurn, type Steps } from "./steps.ts";

const MAX_NODES = 400;
const MAX_ABILITY = 9;
const MAX_SPACING = 0.7;
const MAX_ROUNDS = 8;
/** In log units below a posterior's peak: where its weights count as zero, and where a grid may end. */
const NEGLIGIBLE = 17;
const EDGE = 10;
/** The logs of numbers that a double can safely hold, for one item's odds and for a product. */
const MAX_LOG_ODDS = 250;
const MAX_LOG_PRODUCT = 680;

/**
 * The log likelihood of the responses with ability integrated out, Σ log ∫ Π P(θ)^x (1 − P(θ))^(1 − x) φ(θ) dθ, and its
 * gradient. With odds e = exp(slope·θ + intercept) and no guessing, a learner's product is
 *
 *     exp(θ·Σ x·slope + Σ x·intercept) / Π (1 + e).
 *
 * An item with partial credit has its factor raised to its weight, and φ is the density of the learner's cohort.
 * The denominator is the costly part, and is the same for all who met the same items, so it is worked out once a form.
 * Each form has an evenly spaced grid that follows its members' posteriors. On it the trapezoid rule's error is about
 * exp(−2π²·sd²/spacing²), and the odds are a geometric series, so that a node costs no exponential.
 */
export class MarginalLikelihood {
  /** Each learner's posterior, as of the last evaluation. */
  readonly mean: Float64Array;
  readonly sd: Float64Array;
  /** Each form's lowest node, highest node and spacing. */
  private readonly grids: Float32Array;

  private low = 0;
  private spacing = 0;
  private nodes = 0;
  private steepest = 0;
  private adequate = false;
  private readonly product = new Float64Array(MAX_NODES);
  private readonly logShared = new Float64Array(MAX_NODES);
  /** The sum of the members' posteriors. */
  private readonly weight = new Float64Array(MAX_NODES);
  private readonly posterior = new Float64Array(MAX_NODES);
  /** For each of the form's items: the odds at the lowest node, and their ratio from one node to the next. */
  private readonly odds: Float64Array;

  constructor(
    private readonly rows: LearnerRows,
    private readonly forms: Forms,
    private readonly cohorts: Cohorts,
    private readonly curves: Curves,
    private readonly weights: Float64Array,
    private readonly sums: ItemSums,
  ) {
    this.mean = new Float64Array(rows.learners);
    this.sd = new Float64Array(rows.learners).fill(1);
    this.grids = new Float32Array(3 * forms.first.length);
    let longest = 0;
    forms.first.forEach((learner, form) => {
      this.grids.set([-6.3, 6.3, MAX_SPACING], 3 * form);
      longest = Math.max(longest, rows.start[learner + 1] - rows.start[learner]);
    });
    this.odds = new Float64Array(2 * longest);
  }

  /** The log likelihood at the current curves. Sets the sums to its gradient and the information if θ were known. */
  *evaluate(): Steps<number> {
    let total = 0;
    this.sums.clear();
    this.rows.credit.forEach((credit, item) => {
      total += this.weights[item] * credit * this.curves[3 * item + INTERCEPT];
      this.sums.gradient[this.sums.width * item + INTERCEPT] = credit;
    });
    yield* inTurn(this.forms.first.length, (form) => {
      let logLikelihood = 0;
      this.adequate = false;
      for (let round = 0; round < MAX_ROUNDS && !this.adequate; round++) {
        this.layGrid(form);
        this.multiplyItems(form);
        logLikelihood = this.weighMembers(form);
      }
      total += logLikelihood;
      this.subtractExpected(form);
      let responses = 0;
      for (let learner = this.forms.first[form]; learner >= 0; learner = this.forms.next[learner])
        responses += this.addObserved(learner);
      return responses;
    });
    for (const [item, weight] of this.weights.entries()) if (weight !== 1) this.sums.weigh(item, weight);
    return total;
  }

  private layGrid(form: number): void {
    this.low = this.grids[3 * form];
    const range = this.grids[3 * form + 1] - this.low;
    this.spacing = Math.max(this.grids[3 * form + 2], range / (MAX_NODES - 2));
    this.nodes = Math.ceil(range / this.spacing - 1e-3) + 1;
    const { mean, sd } = this.cohorts.beliefs[this.cohorts.of[this.forms.first[form]]];
    const logSd = Math.log(sd);
    for (let node = 0; node < this.nodes; node++) {
      this.product[node] = 1;
      this.weight[node] = 0;
      this.logShared[node] = -0.5 * ((this.low + node * this.spacing - mean) / sd) ** 2 - logSd;
    }
  }

  /** Adds to `logShared` the part of the log likelihood that the form's members share. */
  private multiplyItems(form: number): void {
    const { curves, product, odds, nodes, low, spacing } = this;
    const { start, item, score } = this.rows;
    const learner = this.forms.first[form];
    const end = start[learner + 1];
    let steepest = 0;
    let logBound = 0;
    for (let cell = start[learner], slot = 0; cell < end; cell++, slot += 2) {
      const curve = 3 * item[cell];
      const slope = curves[curve + SLOPE];
      const guessing = curves[curve + GUESSING];
      const first = clamp(slope * low + curves[curve + INTERCEPT], -MAX_LOG_ODDS, MAX_LOG_ODDS);
      const logSize = Math.max(Math.abs(first), Math.abs(first + slope * spacing * nodes)) + 4;
      const weight = this.weights[item[cell]];
      if ((logBound += logSize) > MAX_LOG_PRODUCT || weight !== 1) {
        this.takeLogs();
        logBound = logSize;
      }
      steepest = Math.max(steepest, Math.abs(slope));
      let e = (odds[slot] = Math.exp(first));
      const ratio = (odds[slot + 1] = Math.exp(slope * spacing));
      if (guessing === 0) for (let node = 0; node < nodes; node++, e *= ratio) product[node] *= 1 + e;
      else this.multiplyGuessable(e, ratio, guessing, score[cell]);
      if (weight !== 1) this.takeLogs(weight);
    }
    this.takeLogs();
    this.steepest = steepest;
  }

  /** Guessing multiplies a response's likelihood by (1 + c/e)^x·(1 − c)^(1 − x). That depends on x, so it is not shared. */
  private multiplyGuessable(e: number, ratio: number, c: number, x: number): void {
    const { product, nodes } = this;
    const wrong = x === 1 ? 1 : x === 0 ? 1 / (1 - c) : (1 - c) ** (x - 1);
    for (let node = 0; node < nodes; node++, e *= ratio)
      product[node] *= (1 + e) * wrong * (x === 0 ? 1 : x === 1 ? e / (c + e) : (e / (c + e)) ** x);
  }

  private takeLogs(weight = 1): void {
    for (let node = 0; node < this.nodes; node++) {
      this.logShared[node] -= weight * Math.log(this.product[node]);
      this.product[node] = 1;
    }
  }

  /** Finds the members' posteriors, judges the grid by them and plans the next. Returns their log likelihood, less Σ x·intercept. */
  private weighMembers(form: number): number {
    const { logShared, posterior, weight, nodes, low, spacing } = this;
    let logLikelihood = 0;
    let narrowest = Infinity;
    let lowest = nodes;
    let highest = 0;
    let cutBelow = false;
    let cutAbove = false;
    for (let learner = this.forms.first[form]; learner >= 0; learner = this.forms.next[learner]) {
      const slopes = this.weightedScore(learner);
      let peak = -Infinity;
      for (let node = 0; node < nodes; node++) {
        posterior[node] = logShared[node] + slopes * spacing * node;
        if (posterior[node] > peak) peak = posterior[node];
      }
      cutBelow ||= posterior[0] > peak - EDGE;
      cutAbove ||= posterior[nodes - 1] > peak - EDGE;
      let from = 0;
      let to = nodes - 1;
      while (posterior[from] < peak - NEGLIGIBLE) from++;
      while (posterior[to] < peak - NEGLIGIBLE) to--;
      let mass = 0;
      let first = 0;
      let second = 0;
      for (let node = from; node <= to; node++) {
        const density = (posterior[node] = Math.exp(posterior[node] - peak));
        mass += density;
        first += density * node;
        second += density * node * node;
      }
      for (let node = from; node <= to; node++) weight[node] += posterior[node] / mass;
      const sd = spacing * Math.sqrt(Math.max(0, second / mass - (first / mass) ** 2));
      this.mean[learner] = low + (spacing * first) / mass;
      this.sd[learner] = sd;
      logLikelihood += peak + slopes * low + Math.log((mass * spacing) / Math.sqrt(2 * Math.PI));
      narrowest = Math.min(narrowest, sd);
      lowest = Math.min(lowest, from);
      highest = Math.max(highest, to);
    }
    this.planGrid(form, lowest - (cutBelow ? nodes / 2 : 1), highest + (cutAbove ? nodes / 2 : 1), narrowest);
    const cut = (cutBelow && low > -MAX_ABILITY) || (cutAbove && low + (nodes - 1) * spacing < MAX_ABILITY - 1e-2);
    this.adequate = !cut && (spacing < 1.3 * this.grids[3 * form + 2] || nodes >= MAX_NODES - 1);
    return logLikelihood;
  }

  /** The next grid spans these nodes of the current one, finely enough for the narrowest posterior and steepest curve. */
  private planGrid(form: number, from: number, to: number, narrowest: number): void {
    this.grids[3 * form] = Math.max(-MAX_ABILITY, this.low + from * this.spacing);
    this.grids[3 * form + 1] = Math.min(MAX_ABILITY, this.low + to * this.spacing);
    this.grids[3 * form + 2] = Math.min(MAX_SPACING, 1.8 / this.steepest, Math.max(narrowest, this.spacing / 3));
  }

  /** Σ x·slope: all that sets a learner apart from the others on the form. */
  private weightedScore(learner: number): number {
    const { curves, weights } = this;
    const { start, item, score } = this.rows;
    let sum = 0;
    for (let cell = start[learner], end = start[learner + 1]; cell < end; cell++)
      sum += weights[item[cell]] * score[cell] * curves[3 * item[cell] + SLOPE];
    return sum;
  }

  /** A slope's gradient is observed less expected credit, weighted by θ. This adds the first half, and counts responses. */
  private addObserved(learner: number): number {
    const { start, item, score } = this.rows;
    const { gradient, width } = this.sums;
    const mean = this.mean[learner];
    const end = start[learner + 1];
    for (let cell = start[learner]; cell < end; cell++) gradient[width * item[cell] + SLOPE] += score[cell] * mean;
    return end - start[learner];
  }

  private subtractExpected(form: number): void {
    const { curves, odds, weight, nodes, low, spacing, sums } = this;
    const { start, item, score } = this.rows;
    const learner = this.forms.first[form];
    const end = start[learner + 1];
    for (let cell = start[learner], slot = 0; cell < end; cell++, slot += 2) {
      const j = item[cell];
      if (curves[3 * j + GUESSING] > 0) {
        this.subtractGuessable(j, slot, score[cell]);
        continue;
      }
      const ratio = odds[slot + 1];
      let expected = 0;
      let expectedTheta = 0;
      let variance = 0;
      let varianceTheta = 0;
      let varianceThetaSquared = 0;
      for (let node = 0, e = odds[slot], theta = low; node < nodes; node++, e *= ratio, theta += spacing) {
        const wrong = 1 / (1 + e);
        const right = weight[node] * e * wrong;
        const spread = right * wrong;
        expected += right;
        expectedTheta += right * theta;
        variance += spread;
        varianceTheta += spread * theta;
        varianceThetaSquared += spread * theta * theta;
      }
      sums.gradient[sums.width * j + SLOPE] -= expectedTheta;
      sums.gradient[sums.width * j + INTERCEPT] -= expected;
      sums.addInformation(j, varianceThetaSquared, varianceTheta, variance);
    }
  }

  /** The same for an item with guessing, where credit that was probably a lucky guess, x·c/(c + e), does not count. */
  private subtractGuessable(j: number, slot: number, x: number): void {
    const { weight, nodes, low, spacing, sums } = this;
    const c = this.curves[3 * j + GUESSING];
    const ratio = this.odds[slot + 1];
    let expected = 0;
    let expectedTheta = 0;
    let variance = 0;
    let varianceTheta = 0;
    let varianceThetaSquared = 0;
    let guessing = 0;
    let between = 0;
    let betweenTheta = 0;
    for (let node = 0, e = this.odds[slot], theta = low; node < nodes; node++, e *= ratio, theta += spacing) {
      const known = e / (1 + e);
      const inverse = weight[node] / (c + e);
      const right = weight[node] * known + x * c * inverse;
      const spread = (1 - c) * known * known * inverse;
      expected += right;
      expectedTheta += right * theta;
      variance += spread;
      varianceTheta += spread * theta;
      varianceThetaSquared += spread * theta * theta;
      guessing += inverse;
      between += known * inverse;
      betweenTheta += known * inverse * theta;
    }
    sums.gradient[sums.width * j + SLOPE] -= expectedTheta;
    sums.gradient[sums.width * j + INTERCEPT] -= expected;
    sums.addInformation(j, varianceThetaSquared, varianceTheta, variance);
    if (sums.width < 3) return;
    sums.gradient[3 * j + GUESSING] += x * guessing - (1 - x) / (1 - c);
    sums.addGuessingInformation(j, betweenTheta, between, guessing / (1 - c));
  }
}
