import type { ItemFeatures } from "../features/item-features.ts";
import { sdWithTraces } from "../predictors/conditions.ts";
import type { Predictor } from "../predictors/model.ts";
import { PROFILES } from "../traces/profiles.ts";
import type { Predictors } from "./predictors.ts";

/** A further trace must be expected to take this share off the prior's variance. */
const LEAST_GAIN = 0.04;
/** One item in this many gets every profile, until the predictor has been validated so on enough items. */
const TRIAL_INTERVAL = 10;
const TRIAL_ITEMS = 100;
/** Solvers that agree against the key are asked until there are this many of them. */
const MOST_DISSENTERS = 2;

function narrows(model: Predictor, { traces, embedding }: ItemFeatures, most: number): boolean {
  const variance = (count: number): number => sdWithTraces(model, count, embedding !== undefined) ** 2;
  for (let count = traces.length + 1; count <= most; count++)
    if (1 - variance(count) / variance(traces.length) >= LEAST_GAIN * (count - traces.length)) return true;
  return false;
}

/**
 * Whether to pay for one more trace of an item, of the `most` that the solvers can give. The first always is, as the
 * bank cannot learn what traces are worth without any.
 */
export function wantsTrace(predictors: Predictors, features: ItemFeatures, item: number, most: number): boolean {
  const { traces, picture } = features;
  if (traces.length === 0) return most > 0;
  // A solver that cannot see the picture, or cannot finish, will do no better the next time.
  if (traces.length >= most || picture || traces.some(({ truncated }) => truncated)) return false;
  const dissent = traces.every(({ option, correct }) => option !== null && correct === false);
  if (dissent && traces.length < MOST_DISSENTERS) return true;
  const model = predictors.learned?.own?.model ?? predictors.uploaded;
  const tried = model?.conditions.some(({ traces, items }) => traces >= PROFILES.length && items >= TRIAL_ITEMS);
  const onTrial = !tried && item % TRIAL_INTERVAL === TRIAL_INTERVAL - 1 && traces.length < PROFILES.length;
  return onTrial || (model !== null && narrows(model, features, most));
}
