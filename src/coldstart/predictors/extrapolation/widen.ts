/** Widens a prediction by the item's distance from the training items. */
import type { Belief } from "../../../maths/gaussian.ts";
import { clamp } from "../../../maths/clamp.ts";
import { mean } from "../../../maths/statistics.ts";
import type { ItemFeatures } from "../../features/item-features.ts";
import { EXTRAPOLATION } from "../../tuning.ts";
import type { TrainedPredictor } from "../model.ts";
import { unfamiliarity } from "./familiarity.ts";
import { impliedShift, movesOf, shareIn, signsOf, type Move } from "./shift.ts";
import { placeOf } from "./stretches.ts";

/** What would be believed of the item if it were like the training items. */
export interface Near extends Belief {
  /** Whether the mean is the model's own prediction. */
  predicted: boolean;
  stretchVariance?: number;
}

/** The model's own, for each item that it has one for. */
type Predictions = readonly (number | undefined)[];

/** How far off the model may be on items that came together, in sds of its targets. */
export interface Shift {
  moves: Move[];
  unpredicted: number;
  /** For those of them that are odd. */
  ifOdd: number;
}

/** What is known of an item beyond its features. */
export interface Surroundings {
  /** The `shiftOf` the items that it came with. */
  shift?: Shift;
  /** Its place in the order of submission. */
  position?: number;
  /** The sd for an item about which training says nothing. By default that of the training targets. */
  unknownSd?: number;
}

/** The moves in the items' signs, and what is left of the shift that those imply after what the model has predicted of it. */
function labelShift(
  model: TrainedPredictor,
  items: readonly ItemFeatures[],
  predictions: Predictions,
): Pick<Shift, "moves" | "unpredicted"> {
  const { baseline, reach } = model;
  const moves = movesOf(
    reach?.signs ?? [],
    items.map((features, at) => signsOf(model, features, predictions[at])),
  );
  const implied = impliedShift(moves);
  const predicted = mean(predictions.map((own = baseline.mean) => (own - baseline.mean) / baseline.sd));
  return {
    moves,
    unpredicted: implied && Math.max(0, Math.abs(implied) - Math.max(0, Math.sign(implied) * predicted)),
  };
}

export function shiftOf(model: TrainedPredictor, items: readonly ItemFeatures[], predictions: Predictions): Shift {
  // A few odd items are chance, and count for next to nothing. If all are odd, they are another kind of item.
  const odd = items.filter((features) => unfamiliarity(model.familiarity, model.solvers, features).distance > 1);
  return {
    ...labelShift(model, items, predictions),
    ifOdd: EXTRAPOLATION.farthest * (odd.length / (items.length + EXTRAPOLATION.chanceItems)) ** 2,
  };
}

/** How far off the model may be on this item, in sds of its targets: by its own signs, or by its part in a shift. */
function itemShift(model: TrainedPredictor, features: ItemFeatures, near: Near, odd: boolean, shift?: Shift): number {
  const prediction = near.predicted ? near.mean : undefined;
  const own = labelShift(model, [features], [prediction]).unpredicted;
  const shared = shift ? shift.unpredicted * shareIn(shift.moves, signsOf(model, features, prediction)) : 0;
  const { farthest, shiftMargin } = EXTRAPOLATION;
  const alone = Math.max(own, odd ? (shift?.ifOdd ?? 0) : 0);
  return Math.max(Math.min(alone, farthest), shiftMargin * Math.min(shared, farthest));
}

/** The variance that a new topic, a later part of the course, or a shift in the items as a whole adds. */
function addedVariance(
  model: TrainedPredictor,
  features: ItemFeatures,
  near: Near,
  around: Surroundings & { unknownSd: number; odd: boolean },
): number {
  const { reach, baseline } = model;
  if (!reach) return 0;
  const { newTopic, newStretch, trend } = placeOf(reach, features, around.position);
  // Topics are few, so what their holding out showed is pooled with one more, about which nothing is known.
  const unknownShare = newTopic ? 1 / reach.topic_sets : 0;
  const stretch =
    (1 - unknownShare) * (newStretch ? (near.stretchVariance ?? 0) : 0) + unknownShare * around.unknownSd ** 2;
  const shift = itemShift(model, features, near, around.odd, around.shift);
  const offTrend = trend === undefined ? 0 : baseline.mean + trend - near.mean;
  return stretch + Math.max(shift * baseline.sd, Math.abs(offTrend)) ** 2;
}

/** `far` is set where the sd no longer rests on validation. */
export function widen(
  model: TrainedPredictor,
  features: ItemFeatures,
  near: Near,
  around: Surroundings,
): { sd: number; far: boolean } {
  const { baseline, scale, range } = model;
  // Levels have a known scale, whatever part of it training saw.
  const overLevels = scale === "levels" ? Math.sqrt(mean([0, 1, 2].map((level) => (level - near.mean) ** 2))) : 0;
  const everyLevel = scale === "levels" && range[0] === 0 && range[1] === 2;
  const unknownSd = Math.max(around.unknownSd ?? 0, baseline.sd, everyLevel ? 0 : overLevels);
  const { distance } = unfamiliarity(model.familiarity, model.solvers, features);
  const lacksLevels = scale === "levels" && !everyLevel;
  const odd = distance > 1 || lacksLevels;
  // An ordinary item is now and then just past the limit. At twice that, training says nothing about it.
  const unknownShare = lacksLevels ? 1 : clamp(distance - 1, 0, 1);
  const oddSd = Math.max(
    near.sd,
    baseline.sd + unknownShare * (unknownSd - baseline.sd),
    Math.min(distance - 1, EXTRAPOLATION.farthest) * baseline.sd,
  );
  const sd = Math.max(
    Math.sqrt(near.sd ** 2 + addedVariance(model, features, near, { ...around, unknownSd, odd })),
    odd ? EXTRAPOLATION.unvalidated * oddSd : 0,
  );
  const widest = everyLevel
    ? Math.max(near.sd, EXTRAPOLATION.unvalidated * Math.max(overLevels, baseline.sd))
    : Infinity;
  return { sd: Math.min(sd, widest), far: odd || sd > EXTRAPOLATION.materialWidening * near.sd };
}
