/** Models of learning and forgetting for simulated pupils. None is Itemwise's own. */
import { randomNormal } from "d3-random";
import { logistic } from "../../../src/maths/logistic.ts";
import type { Random } from "../../../src/maths/random.ts";

/** One pupil's knowledge of one topic. Times are in days. */
interface Knowledge {
  chance(difficulty: number, day: number): number;
  practise(right: boolean, day: number): void;
}

/** `talent` is standard normal, and shared by a pupil's topics. */
export type World = (talent: number, random: Random) => Knowledge;

export const WORLDS: Record<string, World> = {
  /** Knowledge tracing with forgetting: a topic is known or not, and is lost at a rate that each day of practice halves. */
  "all or none"(talent, random) {
    let [known, last, rate] = [random() < logistic(talent - 1.2), 0, 1 / 40];
    const settle = (day: number): void => {
      if (day - last > 0.5) {
        known &&= random() < Math.exp(-rate * (day - last));
        last = day;
      }
    };
    let practisedOn = -1;
    return {
      chance(difficulty, day) {
        settle(day);
        return logistic((known ? 2.6 : -0.9) - 0.7 * difficulty);
      },
      practise(_, day) {
        if (known && Math.floor(day) > practisedOn) [rate, practisedOn] = [rate / 2, Math.floor(day)];
        known ||= random() < logistic(0.4 * talent - 1.8);
      },
    };
  },

  /** Performance factors: a success adds more than a miss, up to a ceiling, and what was added decays exponentially. */
  "steady gains"(talent, random) {
    const start = 0.7 * talent + 0.5 * randomNormal.source(random)()() - 0.3;
    let [gain, last] = [0, 0];
    const left = (day: number): number => gain * Math.exp(-(day - last) / 120);
    return {
      chance: (difficulty, day) => logistic(start + left(day) - difficulty),
      practise(right, day) {
        gain = left(day) + (right ? 0.07 : 0.04) * (4.5 - left(day));
        last = day;
      },
    };
  },

  /** After ACT-R's base-level activation: each practice leaves a trace that decays as a power of its age. */
  "decaying traces"(talent, random) {
    const start = 0.7 * talent + 0.5 * randomNormal.source(random)()() - 0.5;
    const days: number[] = [];
    const activation = (day: number): number =>
      Math.log(1 + days.reduce((total, then) => total + 0.6 * (1 + day - then) ** -0.25, 0));
    return {
      chance: (difficulty, day) => logistic(start + 1.3 * activation(day) - difficulty),
      practise: (_, day) => void days.push(day),
    };
  },
};
