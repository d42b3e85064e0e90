import type { Belief } from "../../maths/gaussian.ts";
import type { Explanation } from "../views.ts";
import { EPISODES, trajectory, type Episode, type LabelledTrace } from "../episodes/episode.ts";
import { episodeShares, meanVector } from "../features/process.ts";
import { HELP } from "../predictors/warnings.ts";
import type { ItemRecord, Predictors } from "./predictors.ts";
import { priorFor } from "./prior.ts";

/** Effects smaller than this, in logits, are left out. */
const LEAST_EFFECT = 1e-4;

function named(shares: ArrayLike<number>): Record<Episode, number> {
  return Object.fromEntries(EPISODES.map((episode, at) => [episode, shares[at]])) as Record<Episode, number>;
}

/** Explains the `prior` in force. What the item's own features do not account for, such as a model's offset, is `other`. */
export function explainPrior(
  predictors: Predictors,
  { item, id, prior }: { item: number; id: string; prior: Belief },
  record: ItemRecord,
  traces: readonly LabelledTrace[],
): Explanation {
  const { contributions, help } = priorFor(predictors, record, item);
  const baseline = predictors.bank.mean;
  const other = contributions.reduce((rest, { effect }) => rest - effect, prior.mean - baseline);
  const { features } = record;
  const shares = features.traces.map(episodeShares);
  return {
    id,
    prior,
    baseline,
    contributions: [...contributions, { group: "other", effect: other }]
      .filter(({ effect }) => Math.abs(effect) >= LEAST_EFFECT)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect)),
    episodes: shares.length > 0 ? named(meanVector(shares)) : null,
    traces: traces.map((trace, at) => ({
      ...trace,
      option: features.traces[at].option,
      correct: features.traces[at].correct,
      episodes: named(shares[at]),
      trajectory: trajectory(trace.sentences),
    })),
    help: help.map((code) => HELP[code]),
  };
}
