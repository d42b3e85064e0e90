import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";
import { QUESTIONS } from "./questions.ts";

const KEYS = ["A", "B", "C", "D"];

/** The sample items, each with the difficulty that only the simulated class knows. */
export const SAMPLE: { item: Item; difficulty: number }[] = QUESTIONS.map(
  ([topic, difficulty, stem, right, ...wrong], index) => {
    const place = hash53(stem) % KEYS.length;
    const options = wrong.toSpliced(place, 0, right).map((text, option) => ({ key: KEYS[option], text }));
    const metadata = { note: "A sample item. Its label, and the learners named simulated-…, are simulated." };
    return {
      item: { id: `${topic}-${(index % 10) + 1}`, stem, options, answer: KEYS[place], topics: [topic], metadata },
      difficulty,
    };
  },
);
