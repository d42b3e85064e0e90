import { probability } from "../../irt/curve.ts";
import { attenuation, logit } from "../../maths/logistic.ts";
import { normalCdf } from "../../maths/gaussian.ts";
import type { MasteryStandard, TopicState } from "../../records/mastery.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { KEPT_SECONDS, KEPT_SHARE, MISS_MARGIN } from "../parameters.ts";
import type { TypicalItem, TypicalItems } from "../typical-items.ts";
import { workingTopicAbility } from "./ability.ts";
import type { LearnerModel } from "./state.ts";

/** Reviews are looked for this many seconds ahead, and placed to the hour. */
const [HORIZON, HOUR] = [10 * 365 * 86_400, 3600];

/** Judges learners' topics against a standard. Each `clock` is the learner's own: see `clockAt`. */
export class Mastery {
  constructor(
    private readonly typical: TypicalItems,
    private readonly values: Hyperparameters,
    private readonly standard: MasteryStandard,
  ) {}

  /** The chance on an unseen item of the topic: c + (1 − c)·σ(κ·a·(ability − b)), where κ averages over both. */
  pCorrect(learner: LearnerModel, topic: number, clock: number): number {
    const { slope, difficulty, variance, guessing } = this.itemOf(topic);
    const { mean, sd } = workingTopicAbility(learner, topic, this.values, clock);
    return probability(slope * attenuation(variance + (slope * sd) ** 2), guessing, mean - difficulty);
  }

  /**
   * Φ((ability − needed − margin) / sd), where `needed` is the ability whose mean chance on the topic's items is `success`.
   * In practice, margin = MISS_MARGIN·max(0, recent misses − (1 − success)). A Gaussian belief is slow to notice that an
   * able learner has not grasped one topic, so the topic's own latest answers must bear it out.
   */
  pMastered(learner: LearnerModel, topic: number, clock: number): number {
    const { success } = this.standard;
    const { slope, difficulty, variance, guessing } = this.itemOf(topic);
    const known = Math.max(0.01, (success - guessing) / (1 - guessing));
    const needed = difficulty + logit(known) / (slope * attenuation(variance));
    const misses = learner.proficiency.topics.get(topic)?.recentMisses ?? 1;
    const margin = this.values.mode === "practice" ? MISS_MARGIN * Math.max(0, misses - (1 - success)) : 0;
    const { mean, sd } = workingTopicAbility(learner, topic, this.values, clock);
    return normalCdf((mean - needed - margin) / sd);
  }

  /** A topic is due if it was mastered when last met, and has since fallen below the standard. */
  state(learner: LearnerModel, topic: number, clock: number, pMastered?: number): TopicState {
    const effect = learner.proficiency.topics.get(topic);
    if (!effect) return "new";
    const { confidence } = this.standard;
    const now = pMastered ?? this.pMastered(learner, topic, clock);
    if (now >= confidence) return "mastered";
    const needed = learner.mastered.has(topic) ? this.keptAbove(0) : confidence;
    if (this.pMastered(learner, topic, effect.clock) < needed) return "learning";
    return now >= this.keptAbove(clock - effect.clock) ? "mastered" : "due";
  }

  /** Call it after a response: notes which of its topics now meet the standard in full. */
  declare(learner: LearnerModel, topics: readonly number[]): void {
    for (const topic of topics)
      if (this.meetsStandard(learner, topic)) learner.mastered.add(topic);
      else learner.mastered.delete(topic);
  }

  /** Notes and gives the begun topics that have come to meet the standard by answers on others, or by new estimates. */
  declareBegun(learner: LearnerModel): number[] {
    const found: number[] = [];
    for (const topic of learner.proficiency.topics.keys())
      if (!learner.mastered.has(topic) && this.meetsStandard(learner, topic)) found.push(topic);
    for (const topic of found) learner.mastered.add(topic);
    return found;
  }

  /** When the first of these mastered topics falls due, in epoch ms. Undefined if none does, or the learner has no dates. */
  nextReviewAt(learner: LearnerModel, topics: Iterable<number>): number | undefined {
    const dueAfter = (topic: number, hours: number): boolean =>
      this.state(learner, topic, learner.proficiency.clock + hours * HOUR) !== "mastered";
    let [soonest, found] = [HORIZON / HOUR, false];
    for (const topic of topics) {
      if (!dueAfter(topic, soonest)) continue;
      found = true;
      for (let safe = 0; soonest - safe > 1;) {
        const middle = (safe + soonest) >> 1;
        if (dueAfter(topic, middle)) soonest = middle;
        else safe = middle;
      }
    }
    return found && learner.lastAt > 0 ? learner.lastAt + 1000 * HOUR * soonest : undefined;
  }

  private meetsStandard(learner: LearnerModel, topic: number): boolean {
    return this.pMastered(learner, topic, learner.proficiency.clock) >= this.standard.confidence;
  }

  /** The probability down to which a mastered topic stays so, this many seconds after its latest response. */
  private keptAbove(away: number): number {
    return (away < KEPT_SECONDS ? KEPT_SHARE : 1) * this.standard.confidence;
  }

  /** The topic's typical item on the working scale, with the variance of its logit. */
  private itemOf(topic: number): { slope: number; difficulty: number; variance: number; guessing: number } {
    const { origin, unit } = this.values;
    const { discrimination, difficulty, variance, guessing } = this.typical.of(topic) ?? unknownItem(this.values);
    return {
      slope: discrimination / unit,
      difficulty: origin + unit * difficulty,
      variance: discrimination * discrimination * variance,
      guessing,
    };
  }
}

function unknownItem({ unit, difficultyMean, difficultySd }: Hyperparameters): TypicalItem {
  return { discrimination: unit, difficulty: difficultyMean, variance: difficultySd ** 2, guessing: 0 };
}
