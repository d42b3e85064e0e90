import type { Available } from "./grouped/groups.ts";
import type { Condition, Predictor } from "./model.ts";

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
