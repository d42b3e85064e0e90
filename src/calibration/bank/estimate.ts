/** An item's estimate: its spec, the bank's priors and its evidence, joined. */
import type { Belief } from "../../maths/gaussian.ts";
import { sampleSd } from "../apme/efficiency.ts";
import { type Hyperparameters, scaleVariance } from "../hyperparameters.ts";
import type { ItemEvidence, ItemState } from "../item-state.ts";
import type { Row } from "../item-table.ts";
import { type FamilyPriors, withFamily } from "./families.ts";
import { guessingOf, type ItemSpec } from "./item-spec.ts";
import { findMisKeying } from "./mis-keying.ts";
import { type Posterior, posteriorOf } from "./posterior.ts";
import {
  CONTEXT_PRECISION,
  FAR_ERRORS,
  FAR_LOGITS,
  GIVEN_SLOPE_SD,
  MEASURED_PRECISION,
  MEASURED_RESPONSES,
  TRAIT_PRECISION,
} from "../parameters.ts";

/** What the bank has learned of its topics' difficulties, on the bank's scale. */
export interface TopicPriors {
  /** How much harder than the bank each topic is. */
  offsets: number[];
  /** The sd of difficulty within a topic. */
  sd: number;
  families?: FamilyPriors;
}

/** All that an item's prior comes from. */
export interface BankPriors {
  values: Hyperparameters;
  topics: TopicPriors;
}

/** The item's prior on the bank's scale. Its family refines that, unless its parameters were given. */
export function priorOf(spec: ItemSpec, priors: BankPriors): Belief {
  const prior = priorBeforeFamily(spec, priors);
  return spec.parameters ? prior : withFamily(prior, spec.family, priors.topics.families);
}

/** The item's own prior, or else that of its topics, or else the bank's. A fixed item's sd is 0. */
export function priorBeforeFamily(
  { prior, parameters, topics }: ItemSpec,
  { values, topics: learned }: BankPriors,
): Belief {
  if (prior) return { mean: prior.mean, sd: Math.max(prior.sd, 1e-3) };
  if (parameters) return { mean: parameters.b, sd: 0 };
  let offset = 0;
  for (let i = 0; i < topics.length; i++)
    offset += topics[i] < learned.offsets.length ? learned.offsets[topics[i]] / topics.length : 0;
  return { mean: values.difficultyMean + offset, sd: offset === 0 ? values.difficultySd : learned.sd };
}

/** The difficulty by the scores alone: the belief under the bank's own prior, with that prior divided out again. */
export function evidenceAlone(
  { parameters }: ItemSpec,
  evidence: ItemEvidence,
  values: Hyperparameters,
): Belief | null {
  const { origin, unit, difficultyMean } = values;
  const variance = (unit * values.difficultySd) ** 2;
  const slope = parameters ? (parameters.a ?? 1) / unit : 1;
  const posterior = posteriorOf(evidence, origin + unit * difficultyMean, variance, slope, values.discriminationSd);
  const reliability = 1 - posterior.variance / variance;
  if (reliability < 0.01) return null;
  return {
    mean: difficultyMean + ((posterior.difficulty - origin) / unit - difficultyMean) / reliability,
    sd: Math.sqrt(posterior.variance / reliability) / unit,
  };
}

/** By how much the squared gap between two beliefs passes what their errors allow. Above 0, they contradict each other. */
export function contradiction(evidence: Belief, prior: Belief): number {
  const allowed = Math.max(FAR_LOGITS ** 2, FAR_ERRORS ** 2 * (evidence.sd ** 2 + prior.sd ** 2));
  return (evidence.mean - prior.mean) ** 2 - allowed;
}

/**
 * The prior that the evidence is joined to. A predicted or given one has heavy tails: where the evidence contradicts it,
 * its variance grows by the excess, so that it gives way.
 */
function effectivePrior(spec: ItemSpec, evidence: ItemEvidence, priors: BankPriors): Belief {
  const { values } = priors;
  const prior = priorOf(spec, priors);
  const alone = (spec.prior || spec.parameters) && evidence.responses > 0 && evidenceAlone(spec, evidence, values);
  const excess = alone ? contradiction(alone, prior) : 0;
  if (excess > 0) prior.sd = Math.sqrt(prior.sd ** 2 + excess);
  return evidence.timed > 0 && !spec.parameters ? withTimes(prior, evidence, values) : prior;
}

/** Mean slowness = the bank's + lean·(difficulty − the bank's) + noise: one more Gaussian observation of difficulty. */
function withTimes({ mean, sd }: Belief, { timed, slowness }: ItemEvidence, values: Hyperparameters): Belief {
  const { timeCorrelation, slownessSd } = values;
  const lean = (timeCorrelation * slownessSd) / values.difficultySd;
  const noise = slownessSd * slownessSd * (1 - timeCorrelation * timeCorrelation) + values.timeNoise / timed;
  const gain = (lean * sd * sd) / (lean * lean * sd * sd + noise);
  const surprise = slowness / timed - values.slownessMean - lean * (mean - values.difficultyMean);
  return { mean: mean + gain * surprise, sd: sd * Math.sqrt(1 - gain * lean) };
}

/** The item's curve on the working scale. Even a fixed item follows responses that contradict it. */
export function curveOf(
  spec: ItemSpec,
  evidence: ItemEvidence,
  priors: BankPriors,
  prior = effectivePrior(spec, evidence, priors),
): Posterior {
  const { origin, unit, discriminationSd } = priors.values;
  const { parameters } = spec;
  const difficulty = origin + unit * prior.mean;
  const slope = parameters ? (parameters.a ?? 1) / unit : 1;
  if (prior.sd === 0) return { difficulty, variance: 0, slope, slopeVariance: 0, logitVariance: 0 };
  return posteriorOf(
    evidence,
    difficulty,
    (unit * prior.sd) ** 2,
    slope,
    parameters ? GIVEN_SLOPE_SD : discriminationSd,
  );
}

/** Writes the item's row of the table. */
export function writeRow(row: Row, spec: ItemSpec, state: ItemState, priors: BankPriors): void {
  const { values } = priors;
  const { origin, unit } = values;
  const fixed = spec.prior ? undefined : spec.parameters;
  const prior = fixed ? priorOf(spec, priors) : effectivePrior(spec, state, priors);
  const curve = curveOf(spec, state, priors, prior);
  const difficulty = fixed ? fixed.b : (curve.difficulty - origin) / unit;
  const own = curve.variance / (unit * unit);
  const share = 1 - own / prior.sd ** 2;
  const shared = scaleVariance(values, difficulty, share) + (share * share * state.effectVariance) / (unit * unit);
  row.difficulty = difficulty;
  row.difficultySd = fixed ? 0 : Math.min(prior.sd, Math.sqrt(own + shared));
  row.discrimination = fixed ? (fixed.a ?? 1) : curve.slope * unit;
  row.guessing = guessingOf(spec, values.effects.guessing);
  row.priorMean = origin + unit * prior.mean;
  row.logitVariance = curve.logitVariance;

  row.responses = state.responses;
  row.extraMarks = state.extraMarks;
  row.measured = Number(isMeasured(state));
  row.misKeyed = Number(values.mode === "assessment" && findMisKeying(spec, state, values) !== undefined);
  row.efficiencyMean = state.efficiencyMean;
  row.efficiencySd = sampleSd(state.efficiencySquares, state.efficiencies);
  const slownessVariance = 1 / (1 / values.slownessSd ** 2 + state.timed / values.timeNoise);
  const deviation = state.slowness - state.timed * values.slownessMean;
  row.slowness = values.slownessMean + (deviation * slownessVariance) / values.timeNoise;
  row.slownessVariance = slownessVariance;
  row.surpriseLoading = state.surpriseShift / (state.surprisePrecision + CONTEXT_PRECISION);
  row.mannerLoading = state.mannerShift / (state.mannerPrecision + CONTEXT_PRECISION);
  row.traitLoading = state.traitShift / (state.traitPrecision + TRAIT_PRECISION);
}

function isMeasured({ precisionDD, weight, driftedAt }: ItemState): boolean {
  return precisionDD >= MEASURED_PRECISION || (weight >= MEASURED_RESPONSES && driftedAt === 0);
}

/** What is known of an item, on the bank's scale. */
export interface ItemFigures {
  difficulty: Belief;
  discrimination: number;
  guessing: number;
  responses: number;
  /** Whether its responses have settled its success rate. */
  measured: boolean;
  prior: Belief;
  /** What the scores alone say of the difficulty, without prior or times. */
  evidence: Belief | null;
  apme: { mean: number; sd: number; psi: number | null } | null;
  /** The median time of a learner of average speed. */
  timeMs: number | null;
  /** By slot. */
  options: { count: number; meanAbility: number | null }[];
}
