import { randomLcg, randomNormal } from "d3-random";
import type { Episode, LabelledTrace } from "../../src/coldstart/episodes/episode.ts";
import { itemFeatures } from "../../src/coldstart/features/item-features.ts";

const NOUNS = "apples trains coins tiles books marbles ribbons tickets".split(" ");
const PROFILES = ["direct", "weak", "medium", "strong"];

/** A thinking trace with `steps` lines of working. */
export function solved(steps: number, choice = "A", more: Partial<LabelledTrace> = {}): LabelledTrace {
  const thought = (episode: Episode, text: string) => ({ episode, text, part: "think" as const });
  return {
    model: "solver-1",
    profile: "direct",
    truncated: false,
    sentences: [
      thought("read", "The problem asks for the total."),
      ...Array.from({ length: steps }, (_, at) => thought("implement", `Then ${at} + 2 = ${at + 2}.`)),
      { episode: "answer", text: `The answer is \\boxed{${choice}}.`, part: "answer" },
    ],
    ...more,
  };
}

/**
 * Items of known difficulty, with sd 1. The topic carries 0.16 of its variance, effort 0.64, and nothing tells the
 * last 0.2. Each trace shows the effort through noise of its own.
 */
export function syntheticItems(count: number, seed: number, traces = 2) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  return Array.from({ length: count }, (_, at) => {
    const [topic, effort] = [random() < 0.5 ? -1 : 1, normal()];
    const noun = NOUNS[Math.floor(random() * NOUNS.length)];
    const item = {
      id: `q${seed}-${at}`,
      stem: `Sam has ${Math.ceil(random() * 900)} ${noun} and finds ${Math.ceil(random() * 90)} more. How many are there?`,
      options: ["A", "B", "C"].map((key) => ({ key, text: String(Math.ceil(random() * 999)) })),
      answer: "A",
      topics: [topic > 0 ? "algebra" : "counting"],
    };
    const labelled = PROFILES.slice(0, traces).map((profile) =>
      solved(Math.round(Math.exp(2.3 + 0.4 * (effort + 0.7 * normal()))), "A", { profile }),
    );
    return { item, labelled, difficulty: 0.4 * topic + 0.8 * effort + Math.sqrt(0.2) * normal() };
  });
}

export const levelFor = (difficulty: number) => Number(difficulty > -0.43) + Number(difficulty > 0.43);

export function syntheticExamples(count: number, seed: number, traces = 2) {
  return syntheticItems(count, seed, traces).map(({ item, labelled, difficulty }) => ({
    features: itemFeatures(item, labelled),
    target: difficulty,
  }));
}

/** The same items as a file holds them, labelled by level. */
export function syntheticRecords(count: number, seed: number, traces = 2) {
  return syntheticItems(count, seed, traces).map(({ item, labelled, difficulty }) => ({
    ...item,
    label: ["easy", "medium", "hard"][levelFor(difficulty)],
    traces: labelled.map(({ model, profile, sentences }) => ({
      model,
      profile,
      text: sentences.map(({ text, part }) => (part === "answer" ? `</think>${text}` : text)).join(" "),
    })),
  }));
}
