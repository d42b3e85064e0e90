import { logistic } from "../../maths/logistic.ts";
import { logLoss } from "./skill.ts";

/** A log in columns, with dense ids. */
export interface Log {
  learner: number[];
  item: number[];
  score: number[];
  learners: number;
  items: number;
}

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

/** Elo's probability for each of `rows`, which ascend, made before seeing it. It learns from every row. */
export function eloPredictions(log: Log, steps: EloSteps, rows: readonly number[]): Float64Array {
  const abilities = new Float64Array(log.learners);
  const difficulties = new Float64Array(log.items);
  const learnerCounts = new Int32Array(log.learners);
  const itemCounts = new Int32Array(log.items);
  const predictions = new Float64Array(rows.length);
  for (let row = 0, next = 0; next < rows.length; row++) {
    const learner = log.learner[row];
    const item = log.item[row];
    const p = logistic(abilities[learner] - difficulties[item]);
    if (rows[next] === row) predictions[next++] = p;
    const surprise = log.score[row] - p;
    abilities[learner] += (steps.learnerK * surprise) / (1 + steps.learnerDecay * learnerCounts[learner]++);
    difficulties[item] -= (steps.itemK * surprise) / (1 + steps.itemDecay * itemCounts[item]++);
  }
  return predictions;
}

/** The steps with the least log loss on the very rows that are scored, which is an advantage that Itemwise does not get. */
export function tuneElo(log: Log, rows: readonly number[]): EloSteps {
  const scores = Float64Array.from(rows, (row) => log.score[row]);
  let best = USUAL_STEPS;
  let least = logLoss(eloPredictions(log, best, rows), scores);
  function improve(name: keyof EloSteps, factor: number): boolean {
    const steps = { ...best, [name]: best[name] * factor };
    const loss = logLoss(eloPredictions(log, steps, rows), scores);
    if (!(loss < least - LEAST_GAIN)) return false;
    [best, least] = [steps, loss];
    return true;
  }
  for (const factor of FACTORS) {
    for (let before = Infinity; least < before;) {
      before = least;
      for (const name of STEP_NAMES) if (!improve(name, 1 / factor)) improve(name, factor);
    }
  }
  return best;
}
