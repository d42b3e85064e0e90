import { logistic } from "../../maths/logistic.ts";
import type { ResponseLog } from "./response-log.ts";
import { logLoss } from "./skill.ts";

/** After n responses, a learner's or an item's rating moves by k / (1 + decay·n) times the surprise. */
export interface EloSteps {
  learnerK: number;
  learnerDecay: number;
  itemK: number;
  itemDecay: number;
}

export const USUAL_STEPS: EloSteps = { learnerK: 1, learnerDecay: 0.05, itemK: 1, itemDecay: 0.05 };

const STEP_NAMES = ["learnerK", "itemK", "learnerDecay", "itemDecay"] as const;
/** Tuning multiplies and divides each number by these in turn, for as long as that helps. */
const FACTORS = [3, 1.7, 1.25];
/** A smaller gain in log loss ends a search. */
const LEAST_GAIN = 2e-5;
/** A longer log is searched on this many rows first, so that few passes over all of it are needed. */
const COARSE_ROWS = 1_000_000;

/** The Elo rating system on a log. It learns from every row that has a score, and is judged on `rows`, which ascend. */
export class Elo {
  private readonly predictions: Float32Array;

  constructor(
    private readonly log: ResponseLog,
    private readonly rows: Int32Array,
    private readonly scores: Float32Array,
  ) {
    this.predictions = new Float32Array(rows.length);
  }

  /** The probability σ(ability − difficulty) for each of the rows, made before seeing it. The array is reused. */
  predict({ learnerK, learnerDecay, itemK, itemDecay }: EloSteps): Float32Array {
    const { log, rows, predictions } = this;
    const [learnerOf, itemOf] = [log.learner.reach(log.length), log.item.reach(log.length)];
    const scoreOf = log.score.reach(log.length);
    // Each rating lies beside its count of responses, so that one read of memory fetches both.
    const [learners, items] = [new Float64Array(2 * log.learners), new Float64Array(2 * log.items)];
    for (let row = 0, next = 0; next < rows.length; row++) {
      const learner = 2 * learnerOf[row];
      const item = 2 * itemOf[row];
      const p = logistic(learners[learner] - items[item]);
      if (rows[next] === row) predictions[next++] = p;
      const surprise = scoreOf[row] - p;
      if (Number.isNaN(surprise)) continue;
      learners[learner] += (learnerK * surprise) / (1 + learnerDecay * learners[learner + 1]++);
      items[item] -= (itemK * surprise) / (1 + itemDecay * items[item + 1]++);
    }
    return predictions;
  }

  /** Coordinate descent on the log loss of the very rows that are scored, which is an advantage that Itemwise does not get. */
  tune(): EloSteps {
    if (this.rows.length <= COARSE_ROWS) return this.descend(USUAL_STEPS, FACTORS);
    const opening = new Elo(this.log, this.rows.subarray(0, COARSE_ROWS), this.scores.subarray(0, COARSE_ROWS));
    return this.descend(opening.tune(), FACTORS.slice(-1));
  }

  private descend(start: EloSteps, factors: number[]): EloSteps {
    const losses = new Map<string, number>();
    const lossOf = (steps: EloSteps): number => {
      const key = STEP_NAMES.map((name) => steps[name].toPrecision(6)).join();
      if (!losses.has(key)) losses.set(key, logLoss(this.predict(steps), this.scores));
      return losses.get(key)!;
    };
    let best = start;
    function improve(name: keyof EloSteps, factor: number): boolean {
      const steps = { ...best, [name]: best[name] * factor };
      const better = lossOf(steps) < lossOf(best) - LEAST_GAIN;
      if (better) best = steps;
      return better;
    }
    for (const factor of factors) {
      for (let before; before !== best;) {
        before = best;
        for (const name of STEP_NAMES) if (!improve(name, 1 / factor)) improve(name, factor);
      }
    }
    return best;
  }
}
