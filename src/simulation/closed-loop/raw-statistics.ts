import { efficiency, psi, sampleSd } from "../../calibration/apme/efficiency.ts";
import { logit } from "../../calibration/maths/logistic.ts";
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
  const counts = new Float64Array(items);
  const means = new Float64Array(items);
  const squares = new Float64Array(items);
  return {
    record(_learner, item, { score, timeMs }) {
      const eta = efficiency(score, timeMs);
      const gap = eta - means[item];
      means[item] += gap / ++counts[item];
      squares[item] += gap * (eta - means[item]);
    },
    difficulty: (item) => ({ mean: -psi(means[item], sampleSd(squares[item], counts[item])), sd: NaN }),
  };
}
