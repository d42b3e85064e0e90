import { probability } from "../../irt/curve.ts";
import { attenuation, logit } from "../../maths/logistic.ts";
import { normalCdf } from "../../maths/gaussian.ts";
import type { MasteryStandard, TopicState } from "../../records/mastery.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import type { TypicalItem, TypicalItems } from "../typical-items.ts";
import { workingTopicAbility } from "./ability.ts";
import type { LearnerModel } from "./state.ts";

/**
 * A mastered topic stays so until its probability falls below this share of the confidence. Without that margin, a topic
 * would fall due a moment after it was mastered, or at the first miss on another topic. In simulated courses, twice this
 * margin left too few reviews.
 */
const KEPT_SHARE = 0.875;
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

  /** Φ((ability − needed) / sd), where `needed` is the ability whose mean chance on the topic's items is `success`. */
  pMastered(learner: LearnerModel, topic: number, clock: number): number {
    const { slope, difficulty, variance, guessing } = this.itemOf(topic);
    const known = Math.max(0.01, (this.standard.success - guessing) / (1 - guessing));
    const needed = difficulty + logit(known) / (slope * attenuation(variance));
    const { mean, sd } = workingTopicAbility(learner, topic, this.values, clock);
    return normalCdf((mean - needed) / sd);
  }

  /** A topic is due if it was mastered when last met, and time alone has undone that. */
  state(learner: LearnerModel, topic: number, clock: number, pMastered?: number): TopicState {
    const effect = learner.proficiency.topics.get(topic);
    if (!effect) return "new";
    const { confidence } = this.standard;
    const now = pMastered ?? this.pMastered(learner, topic, clock);
    const kept = KEPT_SHARE * confidence;
    const declared = learner.mastered.has(topic);
    if (now >= (declared ? kept : confidence)) return "mastered";
    if (this.pMastered(learner, topic, effect.clock) < (declared ? kept : confidence)) return "learning";
    return now >= kept ? "mastered" : "due";
  }

  /** Call it after a response: notes which of its topics now meet the standard in full. */
  declare(learner: LearnerModel, topics: readonly number[]): void {
    for (const topic of topics)
      if (this.pMastered(learner, topic, learner.proficiency.clock) >= this.standard.confidence)
        learner.mastered.add(topic);
      else learner.mastered.delete(topic);
  }

  /** When the first of these mastered topics falls due, in epoch ms. Undefined if none does, or the learner has no dates. */
  nextReviewAt(learner: LearnerModel, topics: Iterable<number>): number | undefined {
    const kept = KEPT_SHARE * this.standard.confidence;
    const dueAfter = (topic: number, hours: number): boolean =>
      this.pMastered(learner, topic, learner.proficiency.clock + hours * HOUR) < kept;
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
