/** What to ask a reasoning model for next: a trace, a rating or nothing, by how much each has narrowed held-out priors. */
import { sum } from "../../maths/statistics.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { sdWithTraces } from "../predictors/conditions.ts";
import type { Predictor } from "../predictors/model.ts";
import type { Predictors } from "../priors/predictors.ts";
import { PROFILES, raterName, type Rater, type Solver } from "../traces/prompts.ts";
import { REQUESTS } from "../tuning.ts";

/** Who can be asked about an item. */
export interface Candidates {
  /** In the order in which they are asked. */
  solvers: readonly Solver[];
  /** Those that have not yet rated it, or been asked to. */
  raters: readonly Rater[];
  /** A rating's tokens as a share of a trace's, as this bank has paid for them. */
  ratingCost: number;
}

/** Solvers that agree against the key are asked until there are this many of them. */
const MOST_DISSENTERS = 2;

const validatedWith = (model: Predictor | null, count: number): boolean =>
  model?.conditions.some(({ traces, items }) => traces >= count && items >= REQUESTS.trialItems) ?? false;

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
  if (!known || known.items < REQUESTS.raterTrialItems) return undefined;
  const variance = (rated: boolean): number => sdWithTraces(model, traces.length, embedding !== undefined, rated) ** 2;
  const share = known.weight ** 2 / sum(model.raters.map(({ weight }) => weight ** 2));
  return share * (1 - variance(true) / variance(false)) || 0;
}

/** Whether measured items have shown the rater to be of no use. It is all that a bank with no predictor can tell. */
function uncorrelated({ learned }: Predictors, rater: Rater): boolean {
  const known = learned?.raters?.find(({ by }) => by === raterName(rater));
  return (
    known !== undefined && known.items >= REQUESTS.raterTrialItems && known.correlation * Math.sqrt(known.items) < 1
  );
}

/** The next solver, if a trace is worth its tokens. The first is, unless ratings have been seen to do its work for less. */
function nextSolver(
  model: Predictor | null,
  features: ItemFeatures,
  onTrial: boolean,
  candidates: Candidates,
  ratingYield: number,
): Solver | undefined {
  const { traces, picture } = features;
  const solver = candidates.solvers.at(traces.length);
  const gain = model ? traceGain(model, features, candidates.solvers.length) : 0;
  if (traces.length === 0) {
    const replaced = validatedWith(model, 1) && gain < Math.min(REQUESTS.leastGain, ratingYield);
    return replaced && !onTrial ? undefined : solver;
  }
  // A solver that cannot see the picture, or cannot finish, will do no better the next time.
  if (picture || traces.some(({ truncated }) => truncated)) return undefined;
  const dissent =
    traces.length < MOST_DISSENTERS && traces.every(({ option, correct }) => option !== null && correct === false);
  const tried = validatedWith(model, PROFILES.length) || traces.length >= PROFILES.length;
  return dissent || (onTrial && !tried) || gain >= REQUESTS.leastGain ? solver : undefined;
}

export function nextRequest(
  predictors: Predictors,
  features: ItemFeatures,
  item: number,
  candidates: Candidates,
): Solver | Rater | undefined {
  const model = predictors.learned?.own?.model ?? predictors.uploaded;
  const onTrial = item % REQUESTS.trialInterval === REQUESTS.trialInterval - 1;
  // A yield is a gain for the cost of one trace.
  const yieldOf = (name: string): number | undefined => {
    const gain = model ? ratingGain(model, features, name) : undefined;
    return gain && (gain < REQUESTS.leastRatingGain ? 0 : gain / candidates.ratingCost);
  };
  const [best] = candidates.raters
    .map((rater) => ({ rater, measured: yieldOf(raterName(rater)) }))
    .filter(
      ({ rater, measured }) =>
        onTrial || (measured === undefined ? !uncorrelated(predictors, rater) : measured >= REQUESTS.leastGain),
    )
    .sort((a, b) => (b.measured ?? 0) - (a.measured ?? 0));
  const nextYield = best?.measured ?? 0;
  const ratingYield = Math.max(nextYield, ...(features.ratings ?? []).map(({ by }) => yieldOf(by) ?? 0));
  const solver = nextSolver(model, features, onTrial, candidates, ratingYield);
  if (!solver || !best) return solver ?? best?.rater;
  // Whichever has gained more comes first, in case the day's tokens end between them.
  return model && nextYield > traceGain(model, features, candidates.solvers.length) ? best.rater : solver;
}
