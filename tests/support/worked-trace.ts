import type { Episode } from "../../src/coldstart/episodes/episode.ts";

/** A trace that the labeller was not trained on, with one plain case of each episode. */
export const STEM = "A train travels 180 km in 3 hours. What is its average speed in km per hour?";
export const THINKING: [Episode, string][] = [
  ["read", "The problem says a train travels 180 km in 3 hours."],
  ["analyze", "Average speed is defined as the distance divided by the time."],
  ["plan", "First, I'll set up the division."],
  ["implement", "180 / 3 = 60."],
  ["monitor", "Wait, hold on."],
  ["explore", "Maybe the train stopped somewhere along the way?"],
  ["verify", "Let me double-check that result."],
];
export const SOLUTION = "The final answer is \\boxed{60}.";
export const EPISODES_WANTED = [...THINKING.map(([episode]) => episode), "answer"];
export const THOUGHT = THINKING.map(([, text]) => text).join(" ");
export const TRACE = `<think>${THOUGHT}</think>${SOLUTION}`;
