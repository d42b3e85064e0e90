import { aidOf, clockAt } from "../../calibration/learner.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { Mode } from "../../records/settings.ts";
import { LocalBank } from "../local-bank.ts";
import { eloPredictions, type EloSteps, type Log, tuneElo, USUAL_STEPS } from "./elo.ts";
import { type Skill, skillOf } from "./skill.ts";

export interface BacktestResult {
  /** How many responses were scored: those of the test split, if there is one, and otherwise all. */
  scored: number;
  onTestSplit: boolean;
  itemwise: Skill;
  elo: Skill;
  tunedElo: Skill;
  tunedSteps: EloSteps;
}

/** One pass of the online model over a log: each response is predicted, and only then learned from. */
export class Backtest {
  readonly bank: LocalBank;
  /** The responses that had a score. */
  readonly log: Log = { learner: [], item: [], score: [], learners: 0, items: 0 };
  /** If the bank has a `standard`: for each response, the probability beforehand that its topic was mastered, or NaN. */
  readonly mastered: number[] = [];
  private readonly learners = new Map<string, number>();
  private readonly items = new Map<string, number>();
  private readonly topics = new Map<string, number>();
  private readonly predictions: number[] = [];
  private readonly testRows: number[] = [];

  /** `lag` is the number of responses that pass before the items' estimates see them. */
  constructor(mode: Mode, lag = 1) {
    this.bank = new LocalBank(mode, lag);
  }

  /** Gives the probability made before seeing the response. An answer that has no score is predicted, and no more. */
  add(response: LearnerResponse & { split?: string }): number {
    const { bank, log } = this;
    const learner = numberOf(this.learners, response.learner);
    const item = numberOf(this.items, response.item);
    if (item === log.items)
      bank.specify(item, { topics: response.topic === undefined ? [] : [numberOf(this.topics, response.topic)] });
    log.learners = this.learners.size;
    log.items = this.items.size;
    const at = response.at === undefined ? NaN : Date.parse(response.at);
    const prediction = bank.predict(learner, item, at);
    if (bank.standard) this.mastered.push(this.pMastered(learner, item, at));
    const score = scoreOf(response);
    if (score === undefined) return prediction;

    bank.respond(learner, {
      item,
      score,
      marks: modulatedMarks(response, score),
      timeMs: response.time_ms,
      at,
      aid: aidOf(response),
    });
    if (response.split?.toLowerCase() === "test") this.testRows.push(log.score.length);
    log.learner.push(learner);
    log.item.push(item);
    log.score.push(score);
    this.predictions.push(prediction);
    return prediction;
  }

  private pMastered(id: number, item: number, at: number): number {
    const { bank } = this;
    const [learner, topic] = [bank.learner(id), bank.table.topics[item].at(0)];
    return topic === undefined ? NaN : bank.mastery!.pMastered(learner, topic, clockAt(learner, at));
  }

  /** The model's skill so far, beside Elo's. */
  result(): BacktestResult {
    const { log } = this;
    const onTestSplit = this.testRows.length > 0;
    const rows = onTestSplit ? this.testRows : log.score.map((_, row) => row);
    const scores = rows.map((row) => log.score[row]);
    const tunedSteps = tuneElo(log, rows);
    return {
      scored: rows.length,
      onTestSplit,
      itemwise: skillOf(
        rows.map((row) => this.predictions[row]),
        scores,
      ),
      elo: skillOf(eloPredictions(log, USUAL_STEPS, rows), scores),
      tunedElo: skillOf(eloPredictions(log, tunedSteps, rows), scores),
      tunedSteps,
    };
  }
}

function numberOf(numbers: Map<string, number>, id: string): number {
  const known = numbers.get(id);
  if (known !== undefined) return known;
  numbers.set(id, numbers.size);
  return numbers.size - 1;
}
