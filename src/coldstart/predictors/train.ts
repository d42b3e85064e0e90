import { mean, quantile, weightedMean } from "../../maths/statistics.ts";
import { InputError } from "../../records/input-error.ts";
import { FEATURES_VERSION } from "../features/item-features.ts";
import { conditionFor, levelOf } from "./conditions.ts";
import type { Example } from "./example.ts";
import { availableIn, GROUP_NAMES, inputOf } from "./grouped/groups.ts";
import { trainGrouped } from "./grouped/train-grouped.ts";
import { metricsOf } from "./metrics.ts";
import { MODEL_FORMAT, MODEL_VERSION, type Predictor, type PredictorOf, type TrainedPredictor } from "./model.ts";
import { fitRecipe, type RecipeOptions } from "./paper/recipe.ts";
import { learnRaters } from "./raters.ts";
import { fitFamiliarity } from "./extrapolation/familiarity.ts";
import { fitSignScales, signsOf } from "./extrapolation/shift.ts";
import { fitStretches, followsFileOrder } from "./extrapolation/stretches.ts";
import { beatsMean, canValidate, drawSample, errorSd, type WeightedExample } from "./validation.ts";
import { fitSolvers, usableTraces } from "./solvers.ts";

/** The default cap on the sample, which suits a Worker. Time grows with its cube, and memory with its square. */
const SAMPLE_CAP = 1000;

export interface TrainOptions extends RecipeOptions {
  /** `numbers` by default. With `levels`, targets must be 0, 1 or 2. */
  scale?: Predictor["scale"];
  /** `grouped` by default. */
  kind?: "grouped" | "paper";
  maxItems?: number;
  /** Recorded in the model. */
  source?: string;
  /** False skips validating on fewer traces than the examples have, and such items are then judged by text alone. */
  fewerTraces?: boolean;
  /** The examples are in the order of a file, which may be that of a course. `predictAll` then continues the course. */
  fileOrder?: boolean;
}

export interface Training {
  model: TrainedPredictor;
  /** For each example, what a model that had not seen it predicted. Undefined for one outside the sample. */
  outOfFold: ({ mean: number; sd: number } | undefined)[];
}

type Fits =
  | Pick<PredictorOf<"grouped">, "kind" | "conditions" | "text" | "traced">
  | Pick<PredictorOf<"paper">, "kind" | "conditions" | "recipe">;

export function trainedOn(examples: readonly Example[], source?: string): Predictor["trained_on"] {
  const traces = new Map<string, Predictor["trained_on"]["traces"][number]>();
  for (const { model, profile } of examples.flatMap(({ features }) => features.traces)) {
    const key = JSON.stringify([model, profile]);
    traces.set(key, { model, profile, count: (traces.get(key)?.count ?? 0) + 1 });
  }
  return {
    source: source ?? null,
    items: examples.length,
    embeddings: examples.filter(({ features }) => features.embedding).length,
    traces: [...traces.values()].sort((a, b) => b.count - a.count).slice(0, 64),
  };
}

/** For levels, cuts that give each level its share of the items. For numbers, the targets' thirds. */
export function cutsOf(scale: Predictor["scale"], targets: number[], predictions: number[]): [number, number] {
  if (scale === "numbers") return [quantile(targets, 1 / 3), quantile(targets, 2 / 3)];
  const cut = (level: number): number => {
    const share = mean(targets.map((target) => Number(target < level)));
    return share === 0 ? -1 : share === 1 ? 3 : quantile(predictions, share);
  };
  return [cut(1), cut(2)];
}

/** Fits a predictor and validates it out of fold. One that does not beat the mean predicts the mean. */
export function trainPredictor(examples: readonly Example[], options: TrainOptions = {}): Training {
  const { scale = "numbers", kind = "grouped", maxItems = SAMPLE_CAP, fewerTraces = true } = options;
  const cases = drawSample(examples, maxItems);
  if (cases.length === 0) throw new InputError("There are no items to train on.");
  const targets = cases.map(({ target }) => target);
  const range: [number, number] = [Math.min(...targets), Math.max(...targets)];
  const centre = weightedMean(
    targets,
    cases.map(({ precision }) => precision),
  );
  const means = targets.map(() => centre);
  // Targets that are all alike say nothing about how far the next may lie.
  const baseline = { mean: centre, sd: range[0] < range[1] ? errorSd(cases, means) : 1 };
  const solvers = fitSolvers(cases.flatMap(({ features }) => features.traces));
  const raters = learnRaters(cases);
  const usable = ({ features }: WeightedExample): WeightedExample["features"] => ({
    ...features,
    traces: usableTraces(solvers, features.traces),
  });

  let fits: Fits | undefined;
  let predictions = means;
  let levels: (number | undefined)[] = [];
  const learnable = canValidate(cases) && range[0] < range[1];
  if (learnable && kind === "grouped") {
    const groups = GROUP_NAMES.filter((name) => options.groups?.includes(name) ?? true);
    const { predictions: heldOut, ...rest } = trainGrouped(
      cases,
      { scale, baseline, range, solvers, raters },
      groups,
      fewerTraces,
    );
    [fits, predictions] = [{ kind, ...rest }, heldOut];
  } else if (learnable && kind === "paper") {
    const weighted = cases.map((one) => ({ ...one, features: usable(one), weight: one.precision }));
    const { recipe, heldOut } = fitRecipe(weighted, scale === "levels", options);
    const outputs = heldOut();
    [predictions, levels] = [outputs.map((output) => output.mean), outputs.map(({ level }) => level)];
    const names = recipe.layout.groups.map(({ name }) => name);
    const traces = Number(names.some((name) => name !== "embedding"));
    const condition = {
      traces,
      embedding: names.includes("embedding"),
      rated: false,
      items: cases.length,
      stretch_variance: 0,
      text: 1 - traces,
      traced: traces,
    };
    fits = { kind, recipe, conditions: [{ ...condition, curve: null, sd: errorSd(cases, predictions) }] };
  }
  if (!beatsMean(cases, predictions)) [fits, predictions, levels] = [undefined, means, []];

  const body: Fits = fits ?? { kind: "grouped", text: null, traced: null, conditions: [] };
  const cuts = cutsOf(scale, targets, predictions);
  const scored = cases.map((one, at) => ({
    ...one,
    weight: one.precision,
    mean: predictions[at],
    sd: (conditionFor(body, availableIn(inputOf({ solvers, raters }, one.features, usable(one).traces))) ?? baseline)
      .sd,
    level: fits && scale === "levels" ? (levels[at] ?? levelOf(cuts, predictions[at])) : undefined,
  }));
  const outOfFold = Array.from<unknown, Training["outOfFold"][number]>({ length: examples.length }, () => undefined);
  for (const one of scored) outOfFold[one.index] = { mean: one.mean, sd: one.sd };
  const signs = cases.map(({ features, target }, at) => ({
    signs: signsOf({ solvers, raters }, features, fits && predictions[at]),
    target,
  }));
  const skill = { skilled: fits !== undefined, ...metricsOf(scored) };
  const course = options.fileOrder && scale === "numbers" && followsFileOrder(cases, skill.r2);
  const stretches = fitStretches(course ? cases.map((one) => ({ ...one, position: one.index })) : cases);
  const model: TrainedPredictor = {
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    features_version: FEATURES_VERSION,
    scale,
    trained_on: trainedOn(cases, options.source),
    baseline,
    range,
    cuts,
    skill,
    ...body,
    solvers,
    raters,
    reach: { ...stretches, signs: fitSignScales(signs) },
    familiarity: fitFamiliarity(
      solvers,
      cases.map(({ features }) => features),
    ),
  };
  return { model, outOfFold };
}
