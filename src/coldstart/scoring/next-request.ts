/** What to ask a reasoning model for next: a trace, a rating or nothing, by what each has bought on held-out items. */
import { sum } from "../../maths/statistics.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { sdWithTraces } from "../predictors/conditions.ts";
import type { Predictor } from "../predictors/model.ts";
import type { Predictors } from "../priors/predictors.ts";
import { PROFILES, type Solver } from "../traces/profiles.ts";
import { raterName, type Rater } from "../traces/rating-prompt.ts";

/** Who can be asked about an item. */
export interface Offer {
  /** In the order in which they are asked. */
  solvers: readonly Solver[];
  /** Those that have not yet rated it, or been asked to. */
  raters: readonly Rater[];
  /** A rating's tokens as a share of a trace's, as this bank has paid for them. */
  ratingPrice: number;
}

/** A further trace must be expected to take this share off the prior's variance, and a rating as much for its price. */
const LEAST_GAIN = 0.04;
/** A smaller gain cannot be told from none. */
const LEAST_RATING_GAIN = 0.01;
/** One item in this many gets all that is on offer, until the predictor has been validated so on enough items. */
const TRIAL_INTERVAL = 10;
const TRIAL_ITEMS = 100;
/** A rater is asked about every item until so many of those have been measured. */
const RATER_TRIAL_ITEMS = 50;
/** Solvers that agree against the key are asked until there are this many of them. */
const MOST_DISSENTERS = 2;

const validatedWith = (model: Predictor | null, count: number): boolean =>
  model?.conditions.some(({ traces, items }) => traces >= count && items >= TRIAL_ITEMS) ?? false;

/** The share of the variance that each further trace takes off, for the best number of them up to `most`. */
function traceGain(model: Predictor, { traces, embedding }: ItemFeatures, most: number): number {
  const variance = (count: number): number => sdWithTraces(model, count, embedding !== undefined) ** 2;
  let best = 0;
  for (let count = traces.length + 1; count <= most; count++)
    best = Math.max(best, (1 - variance(count) / variance(traces.length)) / (count - traces.length));
  return best;
}

/** The share that ratings take off, split among raters by their squared weights. Undefined while the rater is on trial. */
function ratingGain(model: Predictor, { traces, embedding }: ItemFeatures, name: string): number | undefined {
  const known = model.raters.find(({ by }) => by === name);
  if (!known || known.items < RATER_TRIAL_ITEMS) return undefined;
  const variance = (rated: boolean): number => sdWithTraces(model, traces.length, embedding !== undefined, rated) ** 2;
  const share = known.weight ** 2 / sum(model.raters.map(({ weight }) => weight ** 2));
  return share * (1 - variance(true) / variance(false)) || 0;
}

/** Whether measured items have shown the rater to be of no use. It is all that a bank with no predictor can tell. */
function uncorrelated({ learned }: Predictors, rater: Rater): boolean {
  const known = learned?.raters?.find(({ by }) => by === raterName(rater));
  return known !== undefined && known.items >= RATER_TRIAL_ITEMS && known.correlation * Math.sqrt(known.items) < 1;
}

/** The next solver, if a trace is worth its tokens. The first is, unless ratings have been seen to do its work for less. */
function nextSolver(
  model: Predictor | null,
  features: ItemFeatures,
  onTrial: boolean,
  offer: Offer,
  ratingYield: number,
): Solver | undefined {
  const { traces, picture } = features;
  const solver = offer.solvers.at(traces.length);
  const gain = model ? traceGain(model, features, offer.solvers.length) : 0;
  if (traces.length === 0) {
    const outbid = validatedWith(model, 1) && gain < Math.min(LEAST_GAIN, ratingYield);
    return outbid && !onTrial ? undefined : solver;
  }
  // A solver that cannot see the picture, or cannot finish, will do no better the next time.
  if (picture || traces.some(({ truncated }) => truncated)) return undefined;
  const dissent =
    traces.length < MOST_DISSENTERS && traces.every(({ option, correct }) => option !== null && correct === false);
  const tried = validatedWith(model, PROFILES.length) || traces.length >= PROFILES.length;
  return dissent || (onTrial && !tried) || gain >= LEAST_GAIN ? solver : undefined;
}

export function nextRequest(
  predictors: Predictors,
  features: ItemFeatures,
  item: number,
  offer: Offer,
): Solver | Rater | undefined {
  const model = predictors.learned?.own?.model ?? predictors.uploaded;
  const onTrial = item % TRIAL_INTERVAL === TRIAL_INTERVAL - 1;
  // A yield is a gain for the price of one trace.
  const yieldOf = (name: string): number | undefined => {
    const gain = model ? ratingGain(model, features, name) : undefined;
    return gain && (gain < LEAST_RATING_GAIN ? 0 : gain / offer.ratingPrice);
  };
  const [best] = offer.raters
    .map((rater) => ({ rater, measured: yieldOf(raterName(rater)) }))
    .filter(
      ({ rater, measured }) =>
        onTrial || (measured === undefined ? !uncorrelated(predictors, rater) : measured >= LEAST_GAIN),
    )
    .sort((a, b) => (b.measured ?? 0) - (a.measured ?? 0));
  const nextYield = best?.measured ?? 0;
  const ratingYield = Math.max(nextYield, ...(features.ratings ?? []).map(({ by }) => yieldOf(by) ?? 0));
  const solver = nextSolver(model, features, onTrial, offer, ratingYield);
  if (!solver || !best) return solver ?? best?.rater;
  // Whichever has bought more comes first, in case the day's tokens end between them.
  return model && nextYield > traceGain(model, features, offer.solvers.length) ? best.rater : solver;
}
