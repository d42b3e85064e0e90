import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import { clockAt } from "../../calibration/learner.ts";
import type { MasteryStandard } from "../../records/mastery.ts";
import type { Mode } from "../../records/settings.ts";
import { LocalBank } from "../local-bank.ts";
import { Elo, type EloSteps, USUAL_STEPS } from "./elo.ts";
import type { ResponseLog } from "./response-log.ts";
import { type Skill, skillOf } from "./skill.ts";

export interface ReplayOptions {
  mode: Mode;
  /** How many responses pass before the items' estimates see them. */
  lag?: number;
  /** If set, mastery is judged against it. */
  standard?: MasteryStandard;
  onProgress?: (rows: number) => void;
}

export interface Replayed {
  /** By row, the probability that was made before the response was seen. */
  predictions: Float32Array;
  /** By row, if there is a `standard`: the probability beforehand that the topic was mastered, or NaN. */
  mastered: Float32Array;
  values: Hyperparameters;
}

export interface BacktestResult {
  scored: number;
  onTestSplit: boolean;
  itemwise: Skill;
  elo: Skill;
  tunedElo: Skill;
  tunedSteps: EloSteps;
}

/** Refits need the whole log in memory, and by now they move the forecast very little. After this the fold goes on alone. */
const REFITTED_ROWS = 500_000;
const PROGRESS_ROWS = 10_000;

/** One pass of the live model over a log. Each response is predicted, and only then learned from, if it has a score. */
export function replay(log: ResponseLog, { mode, lag, standard, onProgress }: ReplayOptions): Replayed {
  const bank = new LocalBank(mode, lag);
  bank.standard = standard;
  const predictions = new Float32Array(log.length);
  const mastered = new Float32Array(standard ? log.length : 0);
  for (let row = 0, items = 0; row < log.length; row++) {
    const [learner, response] = [log.learner.at(row), log.response(row)];
    const { item, score, at } = response;
    if (item === items) bank.specify(items++, { topics: log.topics[item] });
    if (standard) mastered[row] = pMastered(bank, learner, item, at);
    predictions[row] = Number.isNaN(score) ? bank.predict(learner, item, at) : bank.respond(learner, response);
    if (row === log.lastRowOfLearner.at(learner)) bank.release(learner);
    if (row === REFITTED_ROWS) bank.endRefits();
    if (row % PROGRESS_ROWS === 0) onProgress?.(row);
  }
  return { predictions, mastered, values: bank.values };
}

function pMastered(bank: LocalBank, id: number, item: number, at: number): number {
  const [learner, topic] = [bank.learner(id), bank.table.topics[item].at(0)];
  return topic === undefined ? NaN : bank.mastery!.pMastered(learner, topic, clockAt(learner, at));
}

/** The skill of a replay's predictions, beside Elo's. */
export function judgeReplay(log: ResponseLog, predictions: Float32Array): BacktestResult {
  const rows = log.scoredRows();
  const scores = new Float32Array(rows.length).map((_, place) => log.score.at(rows[place]));
  const elo = new Elo(log, rows, scores);
  const tunedSteps = elo.tune();
  return {
    scored: rows.length,
    onTestSplit: log.tested > 0,
    itemwise: skillOf(
      scores.map((_, place) => predictions[rows[place]]),
      scores,
    ),
    elo: skillOf(elo.predict(USUAL_STEPS), scores),
    tunedElo: skillOf(elo.predict(tunedSteps), scores),
    tunedSteps,
  };
}
