import { layout } from "../codec/view.ts";
import type { MeanEffects } from "../effects.ts";
import { FRESH_RESPONSES, FRESH_SECONDS, LONE_ATTEMPTS, RECALL_PERSISTENCE, UNDATED_GAP } from "../parameters.ts";

/** One learner's memory of one item. All zeros when unseen. */
const MEMORY = layout([
  "count",
  // The learner's clock and count of responses at the latest attempt.
  "clock",
  "response",
  // The scores, less one half, summed with fading weights.
  "recall",
]);

export const MEMORY_WIDTH = MEMORY.width;
export const memoryView = MEMORY.view;
export type Memory = Record<keyof typeof MEMORY.at, number>;

/** The seconds from one response to the next, both in epoch ms or NaN. */
export function gapBetween(last: number, at: number): number {
  return at > 0 && last > 0 ? Math.max(0, at - last) / 1000 : UNDATED_GAP;
}

/** Sets the amounts of the memory effects. Recency fades as a power of the time since the last attempt. */
export function recollect(memory: Memory, clock: number, responses: number, amounts: MeanEffects): void {
  const { count, recall } = memory;
  const recency = count === 0 ? 0 : 1 / Math.sqrt(Math.sqrt(1 + Math.max(0, clock - memory.clock) / 10));
  amounts.seen = count === 0 ? 0 : 1;
  amounts.repeats = count === 0 ? 0 : (count - 1) / (count + 3);
  amounts.recency = recency;
  amounts.recall = recall;
  amounts.recentRecall = recency * recall;
  amounts.proximity = count === 0 ? 0 : 1 / Math.sqrt(1 + Math.max(0, responses - memory.response));
}

/** `responses` includes this one. */
export function remember(memory: Memory, clock: number, responses: number, score: number): void {
  memory.count++;
  memory.clock = clock;
  memory.response = responses;
  memory.recall = RECALL_PERSISTENCE * memory.recall + score - 0.5;
}

const memoryAt = memoryView();

/** Whether the attempts so far, the latest weighing most, were more wrong than right. */
export function wasMissed(memory: Float64Array): boolean {
  return memoryAt.seek(memory).recall < 0;
}

/** 1 for a first attempt, and near 0 for a retry straight after the feedback, which says nothing new. */
export function freshness(memory: Memory, clock: number, responses: number): number {
  if (memory.count === 0) return 1;
  const between = ((responses - memory.response) / FRESH_RESPONSES) ** 2;
  const pause = ((clock - memory.clock) / FRESH_SECONDS) ** 2;
  return 1 - 1 / (1 + between + pause);
}

/** How much an attempt says of the learner. The bank learns `repeatWeight`: what a fresh repeat is worth. */
export function weightOnLearner(memory: Memory, fresh: number, repeatWeight: number): number {
  return memory.count === 0 ? 1 : fresh * repeatWeight;
}

/**
 * The share of that which it says of the item: k / (k + earlier attempts), so that no one learner can move an item far.
 * Among many `learners`, k is 1. A lone learner's trouble with an item is its difficulty, so there k is larger.
 */
export function shareOnItem({ count }: Memory, learners: number): number {
  const full = 1 + LONE_ATTEMPTS / (1 + learners * learners);
  return full / (full + count);
}
