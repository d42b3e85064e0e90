import { clamp } from "../../../maths/clamp.ts";
import { expectedLevel } from "../level-curve.ts";
import type { Condition, PredictorOf } from "../model.ts";
import type { Input } from "./groups.ts";
import { termValue } from "./term.ts";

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
