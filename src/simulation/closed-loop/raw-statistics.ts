import { efficiency, EfficiencyMoments } from "../../calibration/apme/efficiency.ts";
import { logit } from "../../maths/logistic.ts";
import type { Estimator } from "./engine.ts";

/** Difficulty as the log odds of a wrong answer, with half an answer added to each side. */
export function shareCorrect(items: number): Estimator {
  const counts = new Float64Array(items);
  const scores = new Float64Array(items);
  return {
    record(_learner, item, { score }) {
      counts[item]++;
      scores[item] += score;
    },
    difficulty: (item) => ({ mean: -logit((scores[item] + 0.5) / (counts[item] + 1)), sd: NaN }),
  };
}

/** Difficulty as −ψ, which is not in logits: only its correlation with the truth means anything. */
export function negativePsi(items: number): Estimator {
  const moments = Array.from({ length: items }, () => new EfficiencyMoments());
  return {
    record: (_learner, item, { score, timeMs }) => moments[item].add(efficiency(score, timeMs)),
    difficulty: (item) => ({ mean: -(moments[item].statistics().psi ?? 0), sd: NaN }),
  };
}
