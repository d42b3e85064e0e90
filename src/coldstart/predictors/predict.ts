/** Predicts an item's difficulty from a model: first as if it were like the training items, then widened if it is not. */
import { clamp } from "../../maths/clamp.ts";
import { mean, sum } from "../../maths/statistics.ts";
import { InputError } from "../../records/input-error.ts";
import { levelSchema, type Level } from "../../records/item.ts";
import { FEATURES_VERSION, type ItemFeatures, type TraceFeatures } from "../features/item-features.ts";
import { EXTRAPOLATION } from "../tuning.ts";
import { conditionFor, groupedScore, levelOf, sdWithTraces } from "./conditions.ts";
import { availableIn, inputOf } from "./grouped/groups.ts";
import type { Predictor, PredictorOf } from "./model.ts";
import { learnerOutput } from "./paper/learner.ts";
import { groupShapley, recipeApplies, recipeRow } from "./paper/recipe.ts";
import { assumeRaters, readRatings } from "./raters.ts";
import { unfamiliarity } from "./extrapolation/familiarity.ts";
import { shiftOf, widen, type Surroundings } from "./extrapolation/widen.ts";
import { solverOf, usableTraces } from "./solvers.ts";
import { effortEffects } from "./starter-formula.ts";
import type { Warning } from "./warnings.ts";

export interface Prediction {
  /** On the scale of the model's targets. */
  mean: number;
  sd: number;
  /** Null where nothing was informative. `mean` and `sd` are then the model's baseline. */
  level: Level | null;
  warnings: Warning[];
  /** How far each feature group moved the mean from an average item's, largest first. */
  contributions: { group: string; effect: number }[];
}

export interface NearPrediction extends Prediction {
  /** The variance that was added when whole stretches of items were held out. */
  stretchVariance: number;
}

export const informedMean = ({ mean, level }: Prediction): number | undefined => (level === null ? undefined : mean);

interface Estimate {
  mean: number;
  sd: number;
  stretchVariance?: number;
  level?: number;
  effects: Record<string, number>;
}

/** The starter adds what the traces' effort says to what the ratings say. */
function starterEstimate(
  model: PredictorOf<"starter">,
  features: ItemFeatures,
  traces: TraceFeatures[],
): Estimate | undefined {
  const { baseline } = model;
  const ratings = readRatings(model.raters, features);
  if (!ratings && traces.length === 0) return undefined;
  const efforts = traces.map((trace) => effortEffects(model.formulas, trace));
  const effects: Estimate["effects"] = ratings ? { ratings: baseline.sd * ratings.consensus } : {};
  for (const group of traces.length > 0 ? (["length", "episodes"] as const) : [])
    effects[group] = baseline.sd * mean(efforts.map((own) => own[group]));
  return { mean: baseline.mean + sum(Object.values(effects)), sd: sdWithTraces(model, traces.length), effects };
}

/** Undefined where the model has nothing to go on. */
function estimate(model: Predictor, features: ItemFeatures, traces: TraceFeatures[]): Estimate | undefined {
  if (model.kind === "starter") return starterEstimate(model, features, traces);
  const input = inputOf(model, features, traces);
  const condition = conditionFor(model, availableIn(input));
  if (!condition || condition.text + condition.traced === 0) return undefined;
  if (features.words === "" && traces.length === 0 && !input.ratings) return undefined;
  const { sd, stretch_variance: stretchVariance } = condition;
  if (model.kind === "paper") {
    if (!recipeApplies(model.recipe, { ...features, traces })) return undefined;
    const row = recipeRow(model.recipe, { ...features, traces });
    return { ...learnerOutput(model.recipe.learner, row), sd, effects: groupShapley(model.recipe, row) };
  }
  const { effects, meanAt } = groupedScore(model, condition, input);
  const total = sum(Object.values(effects));
  // Scaled alike, so that they add up to the distance from the average item's prediction.
  const slope = total === 0 ? 1 : (meanAt(total) - meanAt(0)) / total;
  for (const group of Object.keys(effects)) effects[group] *= slope;
  return { mean: meanAt(total), sd, stretchVariance, effects };
}

function warningsFor(model: Predictor, features: ItemFeatures): Warning[] {
  if (!model.skill.skilled) return ["no_skill"];
  const { traces, embedding, picture, words, ratings = [] } = features;
  const trained = model.kind !== "starter";
  const readsTraces = model.conditions.some((condition) => condition.traces > 0);
  const raised: Partial<Record<Warning, boolean>> = {
    no_text: words === "",
    no_traces: readsTraces && traces.length === 0,
    unknown_solver: trained && traces.some((trace) => !solverOf(model.solvers, trace)),
    unknown_rater: model.kind !== "paper" && ratings.some(({ by }) => !model.raters.some((rater) => rater.by === by)),
    truncated: traces.some(({ truncated }) => truncated),
    no_embedding: words !== "" && !embedding && model.conditions.some((condition) => condition.embedding),
    picture,
  };
  return (Object.keys(raised) as Warning[]).filter((warning) => raised[warning]);
}

/** Predicts from whatever the item has, with the sd that held-out items had in the same circumstances. */
export function predictNear(model: Predictor, features: ItemFeatures): NearPrediction {
  if (features.version !== FEATURES_VERSION)
    throw new InputError("These features are another version's. Make them again.");
  const { baseline } = model;
  const warnings = warningsFor(model, features);
  const uninformed = { ...baseline, stretchVariance: 0, level: null, warnings, contributions: [] };
  if (model.kind !== "starter" && unfamiliarity(model.familiarity, model.solvers, features).otherSubject)
    return uninformed;
  const traces = model.kind === "starter" ? features.traces : usableTraces(model.solvers, features.traces);
  const complete = traces.filter(({ truncated }) => !truncated);
  let best = estimate(model, features, complete);
  if (complete.length < traces.length) {
    // A cut-off trace's effort is a lower bound: it can show that an item is hard, never that it is easy.
    const withCutOff = estimate(model, features, traces);
    if (withCutOff && withCutOff.mean > (best ?? baseline).mean) best = { ...withCutOff, sd: (best ?? baseline).sd };
  }
  const doubtful = (["picture", "no_text"] as const).some((warning) => warnings.includes(warning));
  if (!best) return uninformed;
  const bounded = clamp(best.mean, ...model.range);
  return {
    mean: bounded,
    sd: doubtful ? EXTRAPOLATION.unvalidated * Math.max(best.sd, baseline.sd) : best.sd,
    level: levelSchema.options[best.level ?? levelOf(model.cuts, bounded)],
    warnings,
    stretchVariance: best.stretchVariance ?? 0,
    contributions: Object.entries(best.effects)
      .map(([group, effect]) => ({ group, effect }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
  };
}

function widened(
  model: Predictor,
  features: ItemFeatures,
  near: NearPrediction,
  around: Surroundings = {},
): Prediction {
  const { stretchVariance: _, ...prediction } = near;
  if (model.kind === "starter") return prediction;
  const { sd, far } = widen(model, features, { ...near, predicted: near.level !== null }, around);
  const reason = around.position !== undefined ? "course_trend" : model.skill.skilled && "unfamiliar";
  return { ...prediction, sd, warnings: far && reason ? [...near.warnings, reason] : near.warnings };
}

/** Predicts from whatever the item has. The sd grows with the item's distance from the training items. */
export function predict(model: Predictor, features: ItemFeatures): Prediction {
  return widened(model, features, predictNear(model, features));
}

/**
 * Predicts items that came together. They show the starter each rater's scale, and show a trained model whether they
 * are, as a whole, harder or easier than any that it saw. If the model was trained on a course, they are taken to continue
 * it, for at most twice the length that it saw.
 */
export function predictAll(given: Predictor, items: readonly ItemFeatures[]): Prediction[] {
  const model =
    given.kind === "starter" ? { ...given, raters: assumeRaters(items.map((features) => ({ features }))) } : given;
  const near = items.map((features) => predictNear(model, features));
  if (model.kind === "starter") return items.map((features, at) => widened(model, features, near[at]));
  const shift = shiftOf(model, items, near.map(informedMean));
  const order = model.reach?.order;
  return items.map((features, at) => {
    const position = order ? order.last + 1 + Math.min(at, 2 * (order.last - order.first)) : undefined;
    return widened(model, features, near[at], { shift, position });
  });
}
