import { clamp } from "../../maths/clamp.ts";
import { mean } from "../../maths/moments.ts";
import { InputError } from "../../records/input-error.ts";
import { levelSchema, type Level } from "../../records/item.ts";
import { FEATURES_VERSION, type ItemFeatures, type TraceFeatures } from "../features/item-features.ts";
import { conditionFor, levelOf } from "./conditions.ts";
import { unfamiliarity } from "./familiarity.ts";
import { groupedScore } from "./grouped/score.ts";
import type { Predictor } from "./model.ts";
import { learnerOutput } from "./paper/learner.ts";
import { recipeApplies, recipeRow } from "./paper/recipe.ts";
import { groupShapley } from "./paper/shapley.ts";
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

interface Estimate {
  mean: number;
  sd: number;
  level?: number;
  effects: Record<string, number>;
}

/** How much wider than the baseline's an sd is made where the validated one does not apply. */
const UNVALIDATED = 1.1;

/** Undefined where the model has nothing to go on. */
function estimate(model: Predictor, features: ItemFeatures, traces: TraceFeatures[]): Estimate | undefined {
  const { baseline } = model;
  const condition = conditionFor(model, traces.length, features.embedding !== undefined);
  if (!condition || condition.text + condition.traced === 0) return undefined;
  if (features.words === "" && model.kind !== "starter" && traces.length === 0) return undefined;
  const { sd } = condition;
  if (model.kind === "starter") {
    const all = traces.map((trace) => effortEffects(model.formulas, trace));
    const [length, episodes] = (["length", "episodes"] as const).map(
      (group) => baseline.sd * mean(all.map((own) => own[group])),
    );
    return { mean: baseline.mean + length + episodes, sd, effects: { length, episodes } };
  }
  if (model.kind === "paper") {
    if (!recipeApplies(model.recipe, { ...features, traces })) return undefined;
    const row = recipeRow(model.recipe, { ...features, traces });
    return { ...learnerOutput(model.recipe.learner, row), sd, effects: groupShapley(model.recipe, row) };
  }
  const { effects, meanAt } = groupedScore(model, condition, features, traces);
  const sum = Object.values(effects).reduce((total, effect) => total + effect, 0);
  // Scaled alike, so that they add up to the distance from the average item's prediction.
  const slope = sum === 0 ? 1 : (meanAt(sum) - meanAt(0)) / sum;
  for (const group of Object.keys(effects)) effects[group] *= slope;
  return { mean: meanAt(sum), sd, effects };
}

function warningsFor(model: Predictor, features: ItemFeatures, oddities: number): Warning[] {
  if (!model.skill.skilled) return ["no_skill"];
  const { traces, embedding, picture, words } = features;
  const trained = model.kind !== "starter";
  const readsTraces = model.conditions.some((condition) => condition.traces > 0);
  const raised: Partial<Record<Warning, boolean>> = {
    no_text: words === "",
    no_traces: readsTraces && traces.length === 0,
    unknown_solver: trained && traces.some((trace) => !solverOf(model.solvers, trace)),
    truncated: traces.some(({ truncated }) => truncated),
    no_embedding: words !== "" && !embedding && model.conditions.some((condition) => condition.embedding),
    picture,
    unfamiliar: oddities > 0,
  };
  return (Object.keys(raised) as Warning[]).filter((warning) => raised[warning]);
}

/** Predicts from whatever the item has, with the sd that held-out items had in the same circumstances. */
export function predict(model: Predictor, features: ItemFeatures): Prediction {
  if (features.version !== FEATURES_VERSION)
    throw new InputError("These features are another version's. Make them again.");
  const { baseline } = model;
  const checked = model.kind !== "starter" && model.skill.skilled && features.words !== "";
  const oddities = checked ? unfamiliarity(model.familiarity, model.solvers, features) : 0;
  const warnings = warningsFor(model, features, oddities);
  const uninformed = (sd: number): Prediction => ({
    mean: baseline.mean,
    sd,
    level: null,
    warnings,
    contributions: [],
  });
  // An item of the same kind is now and then odd in one way. Odd in two, it is from another subject.
  if (oddities > 1) return uninformed(UNVALIDATED * baseline.sd);
  const traces = model.kind === "starter" ? features.traces : usableTraces(model.solvers, features.traces);
  const complete = traces.filter(({ truncated }) => !truncated);
  let best = estimate(model, features, complete);
  if (complete.length < traces.length) {
    // A cut-off trace's effort is a lower bound: it can show that an item is hard, never that it is easy.
    const withCutOff = estimate(model, features, traces);
    if (withCutOff && withCutOff.mean > (best ?? baseline).mean) best = { ...withCutOff, sd: (best ?? baseline).sd };
  }
  const doubtful = (["picture", "unfamiliar", "no_text"] as const).some((warning) => warnings.includes(warning));
  if (!best) return uninformed(baseline.sd);
  const bounded = clamp(best.mean, ...model.range);
  return {
    mean: bounded,
    sd: doubtful ? UNVALIDATED * Math.max(best.sd, baseline.sd) : best.sd,
    level: levelSchema.options[best.level ?? levelOf(model.cuts, bounded)],
    warnings,
    contributions: Object.entries(best.effects)
      .map(([group, effect]) => ({ group, effect }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
  };
}
