import type { ItemFeatures } from "../features/item-features.ts";
import type { Predictor } from "./model.ts";
import { informedMean, predictNear, type NearPrediction, type Prediction } from "./predict-near.ts";
import { assumeRaters } from "./raters.ts";
import { shiftOf, widen, type Shift } from "./reach/widen.ts";

function widened(model: Predictor, features: ItemFeatures, near: NearPrediction, shift?: Shift): Prediction {
  const { stretchVariance: _, ...prediction } = near;
  if (model.kind === "starter") return prediction;
  const { sd, far } = widen(model, features, { ...near, predicted: near.level !== null }, { shift });
  const warned = far && model.skill.skilled;
  return { ...prediction, sd, warnings: warned ? [...near.warnings, "unfamiliar"] : near.warnings };
}

/** Predicts from whatever the item has. The sd grows with the item's distance from the training items. */
export function predict(model: Predictor, features: ItemFeatures): Prediction {
  return widened(model, features, predictNear(model, features));
}

/**
 * Predicts items that came together. They show the starter each rater's scale, and show a trained model whether they
 * are, as a whole, harder or easier than any that it saw.
 */
export function predictAll(given: Predictor, items: readonly ItemFeatures[]): Prediction[] {
  const model =
    given.kind === "starter" ? { ...given, raters: assumeRaters(items.map((features) => ({ features }))) } : given;
  const near = items.map((features) => predictNear(model, features));
  const shift = model.kind === "starter" ? undefined : shiftOf(model, items, near.map(informedMean));
  return items.map((features, at) => widened(model, features, near[at], shift));
}
