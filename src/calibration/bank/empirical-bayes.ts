import { clamp } from "../../maths/clamp.ts";
import { type Hyperparameters, initialValues } from "../hyperparameters.ts";
import type { ItemEvidence } from "../item-state.ts";
import { evidenceAlone, type BankPriors, priorBeforeFamily, type TopicPriors } from "./estimate.ts";
import { FamilyEvidence } from "./families.ts";
import type { ItemSpec } from "./item-spec.ts";
import { posteriorOf } from "./posterior.ts";
import { MIN_DIFFICULTY_SD, PRIOR_ITEMS } from "../parameters.ts";

const MAX_CORRELATION = 0.95;
const START = initialValues("practice");

/**
 * One pass of empirical Bayes over a bank's items, which learns what they have in common. Each variance is MacKay's
 * update, Σ shrunken deviation² / Σ reliability, which is the marginal likelihood's fixed point and is reached in a few passes.
 */
export class EmpiricalBayes {
  private items = 0;
  private reliability = 0;
  private deviations = 0;
  private squares = 0;
  private readonly topicReliability: number[] = [];
  private readonly topicDeviations: number[] = [];
  private inTopics = 0;
  private inTopicSquares = 0;
  private slopeReliability = 0;
  private slopeSquares = 0;
  private timeReliability = 0;
  private timeDeviations = 0;
  private timeSquares = 0;
  private jointReliability = 0;
  private products = 0;
  private topical = false;
  private readonly families = new FamilyEvidence();

  /** Deviations are measured from the values as they stood when the pass began. */
  constructor(private readonly priors: BankPriors) {}

  count(spec: ItemSpec, evidence: ItemEvidence): void {
    if (spec.family !== undefined) this.countInFamily(spec.family, spec, evidence);
    if (evidence.responses === 0) return;
    const { values } = this.priors;
    const { origin, unit, difficultyMean, difficultySd, discriminationSd, slownessSd } = values;
    this.items++;
    this.topical ||= spec.topics.length > 0;

    const variance = (unit * difficultySd) ** 2;
    const posterior = posteriorOf(evidence, origin + unit * difficultyMean, variance, 1, discriminationSd);
    const reliability = 1 - posterior.variance / variance;
    const deviation = (posterior.difficulty - origin) / unit - difficultyMean;
    this.reliability += reliability;
    this.deviations += deviation;
    this.squares += deviation * deviation;
    this.slopeReliability += 1 - posterior.slopeVariance / (discriminationSd * discriminationSd);
    this.slopeSquares += Math.log(posterior.slope) ** 2;

    const timed = evidence.timed;
    if (timed > 0) {
      const timeReliability = timed / (timed + values.timeNoise / (slownessSd * slownessSd));
      const timeDeviation = timeReliability * (evidence.slowness / timed - values.slownessMean);
      this.timeReliability += timeReliability;
      this.timeDeviations += timeDeviation;
      this.timeSquares += timeDeviation * timeDeviation;
      this.jointReliability += reliability * timeReliability;
      this.products += deviation * timeDeviation;
    }
    if (spec.topics.length > 0 && !spec.prior && !spec.parameters) this.countInTopics(spec, evidence);
  }

  /** A variant with given parameters tells its family as much as one that has been measured. */
  private countInFamily(family: number, spec: ItemSpec, evidence: ItemEvidence): void {
    const { priors } = this;
    const own = priorBeforeFamily(spec, priors);
    if (spec.parameters)
      return this.families.count(
        family,
        own,
        priorBeforeFamily({ ...spec, prior: undefined, parameters: undefined }, priors),
      );
    const found = evidence.responses > 0 && evidenceAlone(spec, evidence, priors.values);
    if (found) this.families.count(family, found, own);
  }

  private countInTopics(spec: ItemSpec, evidence: ItemEvidence): void {
    const { values } = this.priors;
    const { origin, unit } = values;
    const { mean } = priorBeforeFamily(spec, this.priors);
    const variance = (unit * this.priors.topics.sd) ** 2;
    const posterior = posteriorOf(evidence, origin + unit * mean, variance, 1, values.discriminationSd);
    const reliability = 1 - posterior.variance / variance;
    const deviation = (posterior.difficulty - origin) / unit - mean;
    this.inTopics += reliability;
    this.inTopicSquares += deviation * deviation;
    for (const topic of spec.topics) {
      while (this.topicReliability.length <= topic) {
        this.topicReliability.push(0);
        this.topicDeviations.push(0);
      }
      this.topicReliability[topic] += reliability / spec.topics.length;
      this.topicDeviations[topic] += deviation / spec.topics.length;
    }
  }

  /** `current` with what the items have in common. It must be on the scale that was in force when the pass began. */
  findings(current: Hyperparameters): BankPriors {
    const { values } = this.priors;
    const shift = this.deviations / (this.reliability + 1) - values.difficultyMean / (this.reliability + 1);
    const spread = this.squares - (shift * shift * this.reliability ** 2) / Math.max(1, this.items);
    const difficultySd = clamp(pooledSd(spread, this.reliability, START.difficultySd), MIN_DIFFICULTY_SD, 5);
    const timeShift = this.timeDeviations / (this.timeReliability + 0.1);
    const slownessSd = clamp(pooledSd(this.timeSquares, this.timeReliability, 0.6), 0.05, 3);
    const correlation = this.products / ((this.jointReliability + PRIOR_ITEMS) * difficultySd * slownessSd);
    const timed = this.timeReliability > 0;
    return {
      values: {
        ...current,
        difficultyMean: values.difficultyMean + shift,
        difficultySd,
        discriminationSd: clamp(
          pooledSd(this.slopeSquares, this.slopeReliability, START.discriminationSd, 1),
          0.03,
          0.8,
        ),
        topical: this.topical,
        timed,
        slownessMean: values.slownessMean + timeShift,
        slownessSd: timed ? slownessSd : START.slownessSd,
        timeCorrelation: clamp(correlation, -MAX_CORRELATION, MAX_CORRELATION),
      },
      topics: this.topicFindings(shift, difficultySd),
    };
  }

  private topicFindings(shift: number, difficultySd: number): TopicPriors {
    const { offsets, sd } = this.priors.topics;
    const within = Math.min(difficultySd, pooledSd(this.inTopicSquares, this.inTopics, difficultySd));
    const between = Math.max(difficultySd ** 2 - within ** 2, 0.05 * difficultySd ** 2);
    const ratio = (sd * sd) / between;
    let explained = 0;
    const learned = this.topicReliability.map((reliability, topic) => {
      explained += reliability / (reliability + ratio);
      const total = this.topicDeviations[topic] + reliability * ((offsets[topic] ?? 0) - shift);
      return Math.round((1000 * total) / (reliability + ratio)) / 1000;
    });
    // Each topic's mean was fitted to its own items, which uses up some of their freedom.
    const freedom = Math.max(0, this.inTopics - explained);
    return {
      offsets: learned,
      families: this.families.findings(),
      sd: clamp(pooledSd(this.inTopicSquares, freedom, difficultySd), MIN_DIFFICULTY_SD, difficultySd),
    };
  }
}

function pooledSd(squares: number, reliability: number, start: number, startItems = PRIOR_ITEMS): number {
  return Math.sqrt((Math.max(0, squares) + startItems * start * start) / (Math.max(0, reliability) + startItems));
}

/** The same priors on another scale. */
export function rescaled({ values, topics }: BankPriors, origin: number, unit: number): BankPriors {
  const stretch = values.unit / unit;
  const difficultyMean = values.difficultyMean * stretch + (values.origin - origin) / unit;
  return {
    values: { ...values, origin, unit, difficultyMean, difficultySd: values.difficultySd * stretch },
    topics: { ...topics, offsets: topics.offsets.map((offset) => offset * stretch), sd: topics.sd * stretch },
  };
}
