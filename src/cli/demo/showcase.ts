import { hash53 } from "../../records/hash.ts";
import type { Item, Level } from "../../records/item.ts";

/** This item is submitted with a wrong key, for the bank to find. The class goes on giving the right answer. */
const MIS_KEYED = { id: "fractions-5", keyed: "2/7" };

/** Model-written thinking and solutions, so that the demo has traces to show without a reasoning endpoint. */
const TRACES: Record<string, [thinking: string, solution: string]> = {
  "ratio-10": [
    "The question says a bus drives to town at 30 km/h and back at 60 km/h. Average speed is the total distance divided by the total time. Maybe it is simply the mean of 30 and 60, which is 45? Wait, that can't be right. The bus spends longer at the slower speed, so the average must be below 45. First, I'll pick a convenient distance of 60 km each way. The trip out takes 60 / 30 = 2 hours. The trip back takes 60 / 60 = 1 hour. So the average is 120 / 3 = 40 km/h. Let me double-check with a distance of 30 km. That gives 60 km in 1.5 hours, which is 40 again.",
    "The bus covers 120 km in 3 hours.",
  ],
  "fractions-9": [
    "The problem says the tank goes from 2/5 full to 3/4 full when 21 litres are added. The 21 litres must be the difference between the two fractions of the tank. First, I'll put both fractions over 20. 15/20 − 8/20 = 7/20. So 1/20 of the tank is 21 / 7 = 3 litres, and 20 × 3 = 60. Let me verify that. 2/5 of 60 is 24, and 24 + 21 = 45, which is indeed 3/4 of 60.",
    "Seven twentieths of the tank are 21 litres, so it holds 60.",
  ],
  "algebra-10": [
    "We are asked for the smallest value of x² − 6x + 11. This is a parabola that opens upward, so its minimum is at the vertex. I'll complete the square. x² − 6x + 11 = (x − 3)² + 2. Hmm, wait. Maybe the question wants the x at which that happens, which is 3? It asks for the value that the expression can take. Let me check by putting in x = 3. 9 − 18 + 11 = 2.",
    "A square is never negative, so (x − 3)² + 2 is at least 2.",
  ],
};

/** How far the simulated author's idea of an item's difficulty lies from the truth, at most, in logits. */
const MISJUDGED = 1.5;

/** A rough label, as an author would give before anyone has answered. The bank makes a prior of it. */
function roughLabel(id: string, difficulty: number): Level {
  const guess = difficulty + MISJUDGED * ((hash53(id) % 201) / 100 - 1);
  return guess < -0.6 ? "easy" : guess > 0.8 ? "hard" : "medium";
}

/** A sample item as the demo submits it: each has a label, a few have a trace, and one has a fault. */
export function showcase({ item: plain, difficulty }: { item: Item; difficulty: number }): Item {
  const item = { ...plain, label: roughLabel(plain.id, difficulty) };
  if (item.id === MIS_KEYED.id)
    return {
      ...item,
      answer: item.options!.find(({ text }) => text === MIS_KEYED.keyed)!.key,
      metadata: { note: "A sample item, keyed wrongly on purpose." },
    };
  if (!(item.id in TRACES)) return item;
  const [reasoning, solution] = TRACES[item.id];
  return { ...item, traces: [{ model: "sample", reasoning, text: `${solution} The final answer is ${item.answer}.` }] };
}
