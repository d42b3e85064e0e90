import type { Mode } from "../records/settings.ts";
import { HINT_CREDIT, USUAL_CHANGE } from "./parameters.ts";

/** What adds to a learner's ability on an item, in logits for each unit of its amount. */
export interface MeanEffects {
  /** The amount is ln(1 + practice / 10), where practice counts responses outside the item's topic, each by its effort. */
  practiceGain: number;
  /** The amount is practice / 100. */
  steadyGain: number;
  /** The amount is ln(1 + practice on the topic). */
  topicGain: number;
  /** The amount is ln(1 + practice on the topic / 20). With the last, it lets a learning curve be steep at first or steady. */
  steadyTopicGain: number;
  /** The amount is −ln(1 + time away / stability), on the item's topics or else overall. */
  forgetting: number;
  /** Memory of the item itself: having seen it, how often, how lately in time and in responses, and how it went. */
  seen: number;
  repeats: number;
  recency: number;
  proximity: number;
  recall: number;
  recentRecall: number;
}

/** How a learner's ability varies. */
export interface Variances {
  /** What a response adds to the variance of overall ability. */
  processVariance: number;
  formVariance: number;
  topicVariance: number;
  /** What a response adds to the variance of its topic's effect. */
  topicProcessVariance: number;
  /** What a very long absence adds to the variance of overall ability, and to that of a topic's effect. */
  absenceVariance: number;
}

/** The bank-wide quantities of the response model, on the working scale. Only a refit changes them. */
export interface Effects extends MeanEffects, Variances {
  /** The chance of a lucky answer, as a share of one in the number of options. */
  guessing: number;
  /** What a repeat says of ability and difficulty, beside a first attempt. Near 0 where learners repeat a shown answer. */
  repeatWeight: number;
  /** The share of its score that an answer keeps after one hint. */
  hintCredit: number;
}

export const GAINS = ["practiceGain", "steadyGain", "topicGain", "steadyTopicGain", "forgetting"] as const;
export const MEMORY_EFFECTS = ["seen", "repeats", "recency", "proximity", "recall", "recentRecall"] as const;
export const VARIANCES = [
  "processVariance",
  "formVariance",
  "topicVariance",
  "topicProcessVariance",
  "absenceVariance",
] as const;

/** Every effect is off until the log shows it, except that learners differ between topics, and change in practice. */
export function initialEffects(mode: Mode): Effects {
  const still = {
    ...noAmounts(),
    ...noVariances(),
    topicVariance: 0.25,
    guessing: 0,
    repeatWeight: 1,
    hintCredit: HINT_CREDIT.mean,
  };
  return mode === "practice" ? { ...still, ...USUAL_CHANGE } : still;
}

export function noVariances(): Variances {
  return { processVariance: 0, formVariance: 0, topicVariance: 0, topicProcessVariance: 0, absenceVariance: 0 };
}

export function noAmounts(): MeanEffects {
  return {
    practiceGain: 0,
    steadyGain: 0,
    topicGain: 0,
    steadyTopicGain: 0,
    forgetting: 0,
    seen: 0,
    repeats: 0,
    recency: 0,
    proximity: 0,
    recall: 0,
    recentRecall: 0,
  };
}

/** Σ amount·effect. */
export function totalEffect(amounts: MeanEffects, effects: MeanEffects): number {
  return (
    amounts.practiceGain * effects.practiceGain +
    amounts.steadyGain * effects.steadyGain +
    amounts.topicGain * effects.topicGain +
    amounts.steadyTopicGain * effects.steadyTopicGain +
    amounts.forgetting * effects.forgetting +
    amounts.seen * effects.seen +
    amounts.repeats * effects.repeats +
    amounts.recency * effects.recency +
    amounts.proximity * effects.proximity +
    amounts.recall * effects.recall +
    amounts.recentRecall * effects.recentRecall
  );
}
