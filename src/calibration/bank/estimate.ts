import { sampleSd } from "../apme/efficiency.ts";
import { type BankValues, scaleVariance } from "../bank-values.ts";
import { Effect } from "../effects.ts";
import { CONTEXTS } from "../evidence.ts";
import { State } from "../item-state.ts";
import { Row } from "../item-table.ts";
import type { ItemSpec } from "./item-spec.ts";
import { Posterior } from "./posterior.ts";

/** What the bank has learned of its topics' difficulties, on the bank's scale. */
export interface TopicPriors {
  /** How much harder than the bank each topic is. */
  offsets: number[];
  /** The sd of difficulty within a topic. */
  sd: number;
}

/** The relative sd of a discrimination that was given, but not fixed. */
const GIVEN_SLOPE_SD = 0.15;
/** Prior precisions of an item's own loadings. */
const LOADING_PRECISIONS = [3, 3, 4];
const MAX_GUESSING = 0.5;

/** An item's current estimate: its spec, the bank's priors and its state, joined. Reused, to spare allocation. */
export class Estimate {
  readonly posterior = new Posterior();
  /** The prior on the bank's scale, before times. */
  priorMean = 0.5;
  priorSd = 0.5;

  /** Sets the prior: the item's own, or else that of its topics, or else the bank's. */
  findPrior({ prior, parameters, topics }: ItemSpec, values: BankValues, { offsets, sd }: TopicPriors): void {
    if (prior || parameters) {
      this.priorMean = prior ? prior.mean : parameters!.b;
      this.priorSd = prior ? Math.max(prior.sd, 1e-3) : 0;
      return;
    }
    let offset = 0;
    for (let i = 0; i < topics.length; i++)
      offset += topics[i] < offsets.length ? offsets[topics[i]] / topics.length : 0;
    this.priorMean = values.difficultyMean + offset;
    this.priorSd = offset === 0 ? values.difficultySd : sd;
  }

  /** Writes the item's table row. */
  write(
    row: Float32Array | Float64Array,
    spec: ItemSpec,
    state: Float64Array,
    values: BankValues,
    topics: TopicPriors,
  ): void {
    const { posterior } = this;
    const { parameters, options } = spec;
    const { origin, unit, timeCorrelation, slownessMean, slownessSd } = values;
    this.findPrior(spec, values, topics);
    const fixed = this.priorSd === 0;
    let mean = this.priorMean;
    let variance = this.priorSd * this.priorSd;

    const timed = state[State.timed];
    const slownessVariance = 1 / (1 / (slownessSd * slownessSd) + timed / values.timeNoise);
    const deviation = state[State.slowness] - timed * slownessMean;
    if (timed > 0 && !parameters) {
      // Mean slowness = the bank's + lean·(difficulty − the bank's) + noise: one more Gaussian observation of difficulty.
      const lean = (timeCorrelation * slownessSd) / values.difficultySd;
      const noise = slownessSd * slownessSd * (1 - timeCorrelation * timeCorrelation) + values.timeNoise / timed;
      const gain = (lean * variance) / (lean * lean * variance + noise);
      mean += gain * (deviation / timed - lean * (mean - values.difficultyMean));
      variance *= 1 - gain * lean;
    }
    row[Row.priorMean] = origin + unit * mean;

    if (fixed) {
      row[Row.difficulty] = mean;
      row[Row.discrimination] = parameters!.a ?? 1;
      row[Row.difficultySd] = row[Row.logitVariance] = 0;
    } else {
      const slope = parameters ? (parameters.a ?? 1) / unit : 1;
      const slopeSd = parameters ? GIVEN_SLOPE_SD : values.discriminationSd;
      posterior.join(state, origin + unit * mean, unit * unit * variance, slope, slopeSd);
      const difficulty = (posterior.difficulty - origin) / unit;
      const own = posterior.variance / (unit * unit);
      row[Row.difficulty] = difficulty;
      row[Row.difficultySd] = Math.sqrt(
        Math.min(variance, own + scaleVariance(values, difficulty, 1 - own / variance)),
      );
      row[Row.discrimination] = posterior.slope * unit;
      row[Row.logitVariance] = posterior.logitVariance;
    }
    const chance = parameters || options < 2 ? 0 : 1 / options;
    row[Row.chance] = chance;
    row[Row.guessing] = parameters?.c ?? Math.min(MAX_GUESSING, chance * values.effects[Effect.guessing]);

    row[Row.responses] = state[State.responses];
    row[Row.efficiencyMean] = state[State.efficiencyMean];
    row[Row.efficiencySd] = sampleSd(state[State.efficiencySquares], state[State.efficiencies]);
    row[Row.slowness] = slownessMean + (deviation * slownessVariance) / values.timeNoise;
    row[Row.slownessVariance] = slownessVariance;
    for (let index = 0, at = State.loadings; index < CONTEXTS; index++, at += 2)
      row[Row.loadings + index] = state[at] / (state[at + 1] + LOADING_PRECISIONS[index]);
  }
}
