import type { Level } from "../records/item.ts";

/** Half the width of "medium", in logits: an average learner gets such an item right 38% to 62% of the time. */
const MEDIUM_REACH = 0.5;

export function levelOf(difficulty: number): Level {
  if (difficulty < -MEDIUM_REACH) return "easy";
  return difficulty > MEDIUM_REACH ? "hard" : "medium";
}
