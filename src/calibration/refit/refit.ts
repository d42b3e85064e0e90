import { Anderson } from "../../maths/anderson.ts";
import { clamp } from "../../maths/clamp.ts";
import { sum } from "../../maths/statistics.ts";
import { dot } from "../../maths/vectors.ts";
import type { BankModel, Refitted } from "../bank-model.ts";
import { EmpiricalBayes, rescaled } from "../bank/empirical-bayes.ts";
import { curveOf, priorOf } from "../bank/estimate.ts";
import { blindChance, guessingOf, type ItemSpec } from "../bank/item-spec.ts";
import type { Steps } from "../batch/steps.ts";
import { EVIDENCE_WIDTH, evidenceView } from "../evidence.ts";
import { tally } from "../item-fold.ts";
import { emptyState, type ItemEvidence, type ItemState, STATE_WIDTH, stateView } from "../item-state.ts";
import { rowView } from "../item-table.ts";
import { rapidLimit } from "../learner/timing.ts";
import { BetweenItems } from "./between-items.ts";
import { dateDrift, type Drift, dropIfCommon, standingDrifts, stepDrift } from "./drifts.ts";
import { EffectFit } from "./effect-fit.ts";
import { pullOf, SweptEvidence, unshrunk } from "./item-evidence.ts";
import { FITTED_EFFECTS, Iterate, SHARED_COORDINATES, unlearned } from "./iterate.ts";
import { AGES, type Curve, CURVE_WIDTH, type Plan, type SweepSums } from "./plan.ts";
import { evidentSpread, stepPopulation, varianceOfGroups } from "./population.ts";
import { eliminateItem, GuessingProfile, stepAmounts } from "./profiles.ts";
import {
  afterCorrection,
  anchoredScale,
  floatingScale,
  heldScale,
  holdingReferences,
  type Reference,
  referenceTo,
  type Scale,
  settingAnchors,
} from "./scale.ts";
import { countedResponses, entriesOf, MOST_SWEEPS, SMALL_LOG } from "./schedule.ts";
import { Totals } from "./totals.ts";
import { SETTLING_RESPONSES, SHOWS_SPELLS } from "../parameters.ts";

export interface RefitOptions {
  /** How many learners have each number of responses. */
  lengths: [responses: number, learners: number][];
  /** Whether a scale that is held stays so, and whether one that floats may now be held. */
  keepHold: boolean;
  takeHold: boolean;
  /** Whether the bank is quiet, and whether stored responses were edited since the latest refit. */
  quiet: boolean;
  edited: boolean;
  /** Whether it goes on until it converges. */
  thorough: boolean;
}

const ITEMS_PER_STEP = 1000;
/** Sweeps end once the estimates move by this share of their standard errors, in root mean square. */
const [TOLERANCE, PLACING_TOLERANCE] = [0.01, 0.1];
/** For that test, no standard error is below a tenth of a logit, and a shared coordinate weighs a twentieth of all items. */
const [MOST_PRECISION, SHARED_WEIGHT] = [100, 0.05];
const ANDERSON_DEPTH = 3;
const NO_EVIDENCE = emptyState();

/**
 * The bank's half of a refit: marginal maximum likelihood of items, population and effects, under the bank's own priors.
 * Its host repeats `plan`, `add` for each of the learners' sweeps, and `update`, until that gives false. It then hands
 * every learner's restamped evidence to `restamp`, and calls `finish`. Memory grows with the items, and not with the log.
 */
export class Refit {
  sweeps = 0;
  converged = false;
  private readonly entries: number;
  private readonly counted: number;
  private readonly specs: ItemSpec[];
  private readonly drifts: Map<number, Drift>;
  private readonly iterate: Iterate;
  private readonly totals: Totals;
  private readonly evidence: SweptEvidence;
  private readonly effects = new EffectFit();
  private readonly anderson = new Anderson(ANDERSON_DEPTH);
  private readonly topicSets = new Map<string, { place: number; topics: readonly number[] }>();
  /** By item, the two running ratios of the watch for drift, as they stood when the log was cut. */
  private readonly watch: Float32Array;
  /** How many items have had enough responses to drift. */
  private watched = 0;
  private anchored = false;
  /**
   * Set while a refit from nothing first places the items, with no effects and one mean for all groups. A hard form would
   * otherwise pass for a weak group, and where no item links the two, nothing would put that right.
   */
  private placing: boolean;
  private states: Float64Array | undefined;

  /**
   * It starts from the model's estimates, which go on serving. A small log can have several near-equal answers, so a
   * thorough refit of one starts from nothing. Its result then depends on the log alone, and undoing an edit restores it.
   */
  constructor(
    private readonly model: BankModel,
    private readonly options: RefitOptions,
  ) {
    this.entries = entriesOf(options.lengths);
    const afresh = options.thorough && this.entries < SMALL_LOG;
    this.placing = afresh;
    const start = afresh ? unlearned(model.values) : model;
    const values = { ...start.values, learners: sum(options.lengths.map(([, learners]) => learners)) };
    const { table } = model;
    this.counted = countedResponses(options.lengths);
    this.specs = model.specs.slice();
    const items = this.specs.length;
    // A drift may have been no more than the mistake that an edit has put right.
    this.drifts = standingDrifts(items, (item) => model.storedState(item), afresh || options.edited);
    this.iterate = new Iterate(items, this.drifts.size, { values, topics: start.topics });
    this.totals = new Totals(items + this.drifts.size);
    this.evidence = new SweptEvidence(items);
    this.watch = new Float32Array(2 * items);
    const row = rowView();
    for (const [item, spec] of this.specs.entries()) {
      // An item that only evidence has named may have no row yet.
      if (item < table.size) table.seek(row, item);
      const curve = this.iterate.curve(item);
      this.estimate(item, afresh ? NO_EVIDENCE : model.storedState(item));
      curve.chance = blindChance(spec);
      curve.marks = afresh ? 1 : 1 + row.extraMarks;
      curve.keyRevision = spec.keyRevision;
      curve.rapidLimit = rapidLimit(row.slowness, values);
      curve.formerCurve = this.drifts.get(item)?.formerCurve ?? 0;
      curve.driftAge = AGES;
      if (row.responses > SETTLING_RESPONSES) this.watched++;
      const name = spec.topics.join();
      if (!this.topicSets.has(name)) this.topicSets.set(name, { place: this.topicSets.size, topics: spec.topics });
      curve.topicSet = this.topicSets.get(name)!.place;
      if (!options.edited)
        ({ easier: this.watch[2 * item], harder: this.watch[2 * item + 1] } = model.storedState(item));
    }
    this.iterate.confine();
  }

  /** What the learners' half needs for the next sweep, or for restamping. */
  plan(): Plan {
    const { iterate } = this;
    const { items, curves, population, priors } = iterate;
    const { values } = priors;
    for (let item = 0; item < items; item++)
      iterate.curve(item).guessing = guessingOf(this.specs[item], values.effects.guessing);
    for (const { item, formerCurve, change } of this.drifts.values()) {
      curves.copyWithin(formerCurve * CURVE_WIDTH, item * CURVE_WIDTH, (item + 1) * CURVE_WIDTH);
      iterate.curve(formerCurve).intercept += change;
    }
    const { groups, within: startVariance } = population;
    const topicSets = Array.from(this.topicSets.values(), ({ topics }) => topics);
    return {
      items,
      curves,
      topicSets,
      values,
      groups,
      startVariance,
      counted: this.counted,
      forms: this.totals.order.showsForms,
      first: this.sweeps === 0,
    };
  }

  add(sums: SweepSums): void {
    this.totals.add(sums);
  }

  /** Takes one step on every estimate, from the sums of a whole sweep. Says whether another sweep is wanted. */
  *update(): Steps<boolean> {
    const { iterate, totals } = this;
    const first = this.sweeps++ === 0;
    const [before, switchesBefore] = [iterate.point(), this.switches()];
    this.stepDrifts(first);
    yield* this.stepEffects();
    this.stepScale();
    const typicalSlope = yield* this.stepItems();
    iterate.confine();
    // The last step is a plain one, so that the evidence and the values that are kept belong together.
    if (this.converged || this.sweeps >= (this.options.thorough ? MOST_SWEEPS.thorough : MOST_SWEEPS.rough)) {
      this.anderson.forget();
      return false;
    }

    iterate.standardise(clamp(typicalSlope, 0.5, 2));
    if (first || this.switches() !== switchesBefore) this.anderson.forget();
    else this.accelerate(before);
    totals.clear();
    return true;
  }

  /** Counts restamped evidence in the items' new statistics. */
  restamp(rows: Float64Array): void {
    const states = (this.states ??= new Float64Array(this.iterate.items * STATE_WIDTH));
    const [state, evidence] = [stateView(), evidenceView()];
    for (let offset = 0; offset < rows.length; offset += EVIDENCE_WIDTH) {
      evidence.seek(rows, offset);
      tally(state.seek(states, evidence.item * STATE_WIDTH), evidence);
    }
  }

  *finish(): Steps<Refitted> {
    const { iterate, model, options } = this;
    const states = this.states ?? new Float64Array(iterate.items * STATE_WIDTH);
    const state = stateView();
    const holding = !this.anchored && (model.references.length > 0 ? options.keepHold : options.takeHold);
    const candidates: Reference[] = [];
    let [responses, answered] = [0, 0];
    yield* this.forEachItem((item) => {
      this.complete(item, state.seek(states, item * STATE_WIDTH));
      if (!Number.isFinite(state.shiftD + state.shiftA)) throw new RangeError("The refit did not converge to numbers.");
      responses += state.responses;
      answered += Number(state.responses > 0);
      if (!holding || state.driftedAt !== 0) return;
      const curve = curveOf(this.specs[item], state, iterate.priors);
      const reference = referenceTo(item, curve, state, iterate.priors.values);
      if (reference) candidates.push(reference);
    });
    const references = holdingReferences(candidates, iterate.population, model.references.length > 0, options.quiet);
    return { ...iterate.priors, states, references, responses, answered };
  }

  private stepDrifts(first: boolean): void {
    const { iterate, totals } = this;
    for (const drift of this.drifts.values()) {
      if (first) iterate.curve(drift.item).driftAge = dateDrift(drift, totals.ages.get(drift.item), this.entries);
      else if (!this.placing) stepDrift(drift, totals.copyOf(drift.formerCurve), totals.of(drift.item));
    }
    dropIfCommon(this.drifts, this.watched, !totals.order.showsDrift);
  }

  /** Steps the bank-wide effects, and takes each item's evidence under them. */
  private *stepEffects(): Steps<void> {
    const { iterate, totals } = this;
    const { values } = iterate.priors;
    const guessing = new GuessingProfile(totals.scorings.guessing);
    const between = new BetweenItems();
    const eliminate = (index: number): void => {
      const [sums, curve] = [totals.of(index), iterate.curve(index)];
      eliminateItem(totals.scorings.gains, sums);
      if (index < iterate.items && !this.specs[index].parameters) {
        const { mean, sd } = priorOf(this.specs[index], iterate.priors);
        between.add(curve, sums, { mean: values.origin + values.unit * mean, sd: values.unit * sd });
      }
      if (curve.chance > 0) guessing.eliminateItem(sums, curve.slope, values.discriminationSd);
      stepAmounts(curve, sums, this.sweeps === 1);
    };
    yield* this.forEachItem(eliminate);
    for (const { formerCurve } of this.drifts.values()) eliminate(formerCurve);
    between.addTo(totals.scorings.gains);
    const effects = this.placing ? values.effects : this.effects.step(totals, guessing, values);
    yield* this.forEachItem((item) => this.evidence.gather(item, this.drifts.get(item), iterate, totals, effects));
    iterate.priors = { ...iterate.priors, values: { ...values, effects } };
  }

  /** Steps the population, and puts the bank's scale where that, the anchors or the references say. */
  private stepScale(): void {
    const { iterate, totals } = this;
    const pooled = this.placing || (this.sweeps === 1 && !totals.order.showsForms);
    const population = (iterate.population = stepPopulation(iterate.population, totals.groups, pooled));
    const learnerSd = Math.sqrt(evidentSpread(population) ** 2 + varianceOfGroups(population, totals.groups));
    const scale = this.findScale();
    const { values, topics } = rescaled(iterate.priors, scale.origin, scale.unit);
    iterate.priors = { topics, values: { ...values, ...scale, learnerMean: population.mean, learnerSd } };
  }

  private findScale(): Scale {
    const { specs, evidence } = this;
    const { priors, population } = this.iterate;
    const given: { spec: ItemSpec; item: number }[] = [];
    let answered = 0;
    for (const [item, spec] of specs.entries()) {
      if (!(evidence.of(item).precisionDD > 1e-9)) continue;
      answered++;
      if (spec.parameters) given.push({ spec, item });
    }
    const anchors = settingAnchors(given, answered).map(({ spec, item }) => ({
      spec,
      evidence: this.evidenceOf(item),
    }));
    this.anchored = anchors.length > 0;
    if (this.anchored) return anchoredScale(anchors, population, priors.values);
    // Given starts are on the bank's scale, so where most learners have one, they have already put the items on it.
    const { started, learners } = this.totals.counts;
    if (2 * started > learners)
      return { ...floatingScale(population), origin: priors.values.origin, unit: priors.values.unit };
    const references = this.model.references.filter(([item]) => evidence.of(item).precisionDD > 1);
    if (references.length === 0 || !this.options.keepHold) return floatingScale(population);
    const curves = references.map(([item]) => curveOf(specs[item], this.evidenceOf(item), priors));
    const held = heldScale(references, curves, priors.values);
    return this.options.edited ? afterCorrection(held, population, this.model.values, priors.values.learners) : held;
  }

  /** Learns the items' priors, and then each item. Gives the geometric mean of the answered items' slopes. */
  private *stepItems(): Steps<number> {
    const { iterate, specs } = this;
    const bayes = new EmpiricalBayes(iterate.priors);
    yield* this.forEachItem((item) => bayes.count(specs[item], this.evidenceOf(item)));
    iterate.priors = bayes.findings(iterate.priors.values);
    let [logSlopes, answered] = [0, 1e-9];
    yield* this.forEachItem((item) => {
      const evidence = this.evidenceOf(item);
      const { slope } = this.estimate(item, evidence);
      const weight = evidence.precisionDD / (evidence.precisionDD + 1);
      logSlopes += weight * Math.log(slope);
      answered += weight;
    });
    return Math.exp(logSlopes / answered);
  }

  /** Sets an item's curve to its posterior mode. */
  private estimate(item: number, evidence: ItemEvidence): Curve {
    const [spec, curve] = [this.specs[item], this.iterate.curve(item)];
    const { slope, difficulty, logitVariance } = curveOf(spec, evidence, this.iterate.priors);
    curve.slope = slope;
    curve.intercept = slope * difficulty;
    if (this.counted >= SHOWS_SPELLS) curve.intercept = unshrunk(spec, evidence, slope, curve.intercept);
    curve.pull = pullOf(spec, evidence, curve);
    curve.logitVariance = logitVariance;
    return curve;
  }

  /** Which effects are on, and which drifts are confirmed. When that changes, so does the iteration. */
  private switches(): string {
    const { effects } = this.iterate.priors.values;
    const drifts = Array.from(this.drifts.values(), ({ confirmed }) => confirmed);
    return String([FITTED_EFFECTS.map((name) => effects[name] !== 0), drifts, this.iterate.population.groups.size]);
  }

  private accelerate(before: Float32Array): void {
    const { iterate } = this;
    const after = iterate.point();
    const residual = after.map((value, at) => value - before[at]);
    let [precisions, answered] = [0, 1];
    for (let item = 0; item < iterate.items; item++) {
      const precision = Math.min(this.evidence.of(item).precisionDD, MOST_PRECISION);
      residual[2 * item] *= Math.sqrt(precision);
      residual[2 * item + 1] *= Math.sqrt(precision);
      precisions += 2 * precision;
      answered += (2 * precision) / (precision + 1);
    }
    for (let at = 0; at < SHARED_COORDINATES; at++)
      residual[2 * iterate.items + at] *= Math.sqrt(SHARED_WEIGHT * precisions);
    const movement = Math.sqrt(dot(residual, residual) / answered);
    this.converged = this.effects.steady && movement < TOLERANCE;
    iterate.leap(after, this.anderson.next(after, residual));
    if (this.placing && (movement < PLACING_TOLERANCE || this.sweeps >= MOST_SWEEPS.placing)) {
      this.placing = false;
      this.anderson.forget();
    }
  }

  /** Times are taken as the live state has them. */
  private evidenceOf(item: number): ItemEvidence {
    const { precisionAA, precisionAD, precisionDD, shiftA, shiftD } = this.evidence.of(item);
    const { timed, slowness } = this.model.storedState(item);
    const { responses } = this.totals.of(item);
    return { precisionAA, precisionAD, precisionDD, shiftA, shiftD, responses, timed, slowness };
  }

  /** Gives an item's new state its evidence. The forecast's loadings and the watch for drift go on from the live state. */
  private complete(item: number, state: ItemState): void {
    const [evidence, curve, live] = [this.evidence.of(item), this.iterate.curve(item), this.model.storedState(item)];
    state.keyRevision = curve.keyRevision;
    state.precisionAA = evidence.precisionAA;
    state.precisionAD = evidence.precisionAD;
    state.precisionDD = evidence.precisionDD;
    state.shiftA = evidence.shiftA;
    state.shiftD = evidence.shiftD;
    state.extraMarks = curve.marks - 1;
    state.effectVariance = this.effects.varianceOf(curve, this.totals.of(item));
    state.surpriseShift = live.surpriseShift;
    state.surprisePrecision = live.surprisePrecision;
    state.mannerShift = live.mannerShift;
    state.mannerPrecision = live.mannerPrecision;
    state.traitShift = live.traitShift;
    state.traitPrecision = live.traitPrecision;
    state.easier = this.watch[2 * item];
    state.harder = this.watch[2 * item + 1];
    const drift = this.drifts.get(item);
    if (!drift?.confirmed || !drift.former) return;
    state.driftedAt = drift.driftedAt;
    state.driftConfirmed = 1;
    state.formerAD = drift.former.precisionAD;
    state.formerDD = drift.former.precisionDD;
    state.formerShift = drift.former.shiftD;
  }

  private *forEachItem(work: (item: number) => void): Steps<void> {
    const { items } = this.iterate;
    for (let from = 0; from < items; from += ITEMS_PER_STEP) {
      if (from > 0) yield;
      for (let item = from, end = Math.min(items, from + ITEMS_PER_STEP); item < end; item++) work(item);
    }
  }
}
