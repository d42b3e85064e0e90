import type { FitFlag } from "../../calibration/batch/flags.ts";
import { mean, sd } from "../../maths/statistics.ts";
import type { Choice } from "./response-details.ts";

/** The same bar as for a score that falls with ability: one-sided, about 0.5%. */
const STANDARD_ERRORS = 2.6;
const FEWEST_CHOOSERS = 5;

/**
 * Distractor analysis: flags an item if a wrong answer's choosers are abler than those who were marked right, by a
 * two-sample z test. z = (mean₁ − mean₂) / (sd · √(1/n₁ + 1/n₂)). The abilities include this item, which favours the key.
 */
export function flagKey(
  choices: ReadonlyMap<string, Choice> | undefined,
  abilityOf: (learner: number) => number,
): FitFlag | undefined {
  const abilities = (learners: number[]): number[] => [...new Set(learners)].map(abilityOf);
  const given = [...(choices ?? [])].filter(([answer]) => answer !== "");
  const right = abilities(given.flatMap(([, { learners, credit }]) => (credit === learners.length ? learners : [])));
  const [rival] = given
    .filter(([, { credit }]) => credit === 0)
    .map(([answer, { learners }]) => ({ answer, wrong: abilities(learners) }))
    .filter(({ wrong }) => wrong.length >= FEWEST_CHOOSERS)
    .map(({ answer, wrong }) => {
      const error = sd([...wrong, ...right]) * Math.sqrt(1 / wrong.length + 1 / right.length);
      return { answer, z: (mean(wrong) - mean(right)) / error };
    })
    .filter(({ z }) => z >= STANDARD_ERRORS)
    .sort((one, other) => other.z - one.z);
  if (!rival) return undefined;
  return {
    kind: "mis_keyed",
    detail: `Those who answer ${JSON.stringify(rival.answer)} are stronger than those who are marked right. Check the key.`,
  };
}
