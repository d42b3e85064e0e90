import type { Condition, Predictor } from "./model.ts";

/** The validated condition that an item meets: the one with the most traces that it has, with its embedding if it can. */
export function conditionFor(
  model: Pick<Predictor, "conditions">,
  traces: number,
  embedding: boolean,
): Condition | undefined {
  const embedded = embedding && model.conditions.some((condition) => condition.embedding);
  return model.conditions.findLast((condition) => condition.embedding === embedded && condition.traces <= traces);
}

/** The out-of-fold sd for an item with this many traces. Beyond the most that training saw, it stays level. */
export function sdWithTraces(
  model: Pick<Predictor, "conditions" | "baseline">,
  traces: number,
  embedding = true,
): number {
  return conditionFor(model, traces, embedding)?.sd ?? model.baseline.sd;
}

export const levelOf = ([easy, hard]: Predictor["cuts"], mean: number): number =>
  Number(mean > easy) + Number(mean > hard);
