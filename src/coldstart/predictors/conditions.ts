/** A model is validated under several conditions, such as a number of traces. This finds an item's, and scores under it. */
import { clamp } from "../../maths/clamp.ts";
import type { Available, Input } from "./grouped/groups.ts";
import { termValue } from "./grouped/term.ts";
import { expectedLevel } from "./level-curve.ts";
import type { Condition, Predictor, PredictorOf } from "./model.ts";

/** The validated condition that an item meets: the one with the most traces that it has, and all else that it can. */
export function conditionFor({ conditions }: Pick<Predictor, "conditions">, has: Available): Condition | undefined {
  const embedding = has.embedding && conditions.some((condition) => condition.embedding);
  const rated = has.rated && conditions.some((condition) => condition.rated);
  return conditions.findLast((one) => one.embedding === embedding && one.rated === rated && one.traces <= has.traces);
}

/** The out-of-fold sd for an item with this many traces. Beyond the most that training saw, it stays level. */
export function sdWithTraces(
  model: Pick<Predictor, "conditions" | "baseline">,
  traces: number,
  embedding = true,
  rated = true,
): number {
  return conditionFor(model, { traces, embedding, rated })?.sd ?? model.baseline.sd;
}

export const levelOf = ([easy, hard]: Predictor["cuts"], mean: number): number =>
  Number(mean > easy) + Number(mean > hard);

export interface GroupedScore {
  /** Each feature group's part of the linear score, on the targets' scale. */
  effects: Record<string, number>;
  /** The predicted mean for a sum of effects. */
  meanAt: (sum: number) => number;
}

export function groupedScore(model: PredictorOf<"grouped">, condition: Condition, input: Input): GroupedScore {
  const effects: Record<string, number> = {};
  let start = model.baseline.mean;
  for (const name of ["text", "traced"] as const) {
    const [fit, scale] = [model[name], model.baseline.sd * condition[name]];
    if (!fit || scale === 0) continue;
    start += scale * fit.intercept;
    for (const term of fit.terms) effects[term.group] = (effects[term.group] ?? 0) + scale * termValue(term, input);
  }
  return { effects, meanAt: (sum) => clamp(expectedLevel(condition.curve, start + sum), ...model.range) };
}
