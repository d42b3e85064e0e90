import { randomNormal } from "d3-random";
import type { ItemParameters, ResponseColumns } from "../calibration/batch/fit.ts";
import { expectedScore } from "../calibration/batch/item-analysis.ts";
import type { Random } from "../maths/random.ts";

export interface LogDesign {
  learners: number;
  items: number;
  /** Items that each learner meets, at random. All of them by default. */
  length?: number;
  /** The sd of log a. */
  slopeSpread?: number;
  guessing?: number;
  abilityMean?: number;
  abilitySd?: number;
}

export interface SimulatedLog {
  columns: ResponseColumns;
  items: ItemParameters[];
  abilities: number[];
}

/** Responses from known parameters, with items given out regardless of ability. Difficulties are N(0, 1.2²). */
export function simulatedLog(design: LogDesign, random: Random): SimulatedLog {
  const { learners, length = design.items, slopeSpread = 0.3, guessing = 0, abilityMean = 0, abilitySd = 1 } = design;
  const normal = randomNormal.source(random)();
  const items = Array.from({ length: design.items }, () => ({
    a: Math.exp(slopeSpread * normal()),
    b: 1.2 * normal(),
    c: guessing,
  }));
  const abilities = Array.from({ length: learners }, () => abilityMean + abilitySd * normal());
  const [learner, item, score] = [
    new Int32Array(learners * length),
    new Int32Array(learners * length),
    new Float32Array(learners * length),
  ];
  const deck = Int32Array.from(items.keys());
  for (let response = 0; response < score.length; response++) {
    const place = response % length;
    const drawn = place + Math.floor(random() * (deck.length - place));
    [deck[place], deck[drawn]] = [deck[drawn], deck[place]];
    learner[response] = Math.floor(response / length);
    item[response] = deck[place];
    score[response] = Number(random() < expectedScore(items[deck[place]], abilities[learner[response]]));
  }
  return { columns: { learner, item, score, learners, items: items.length }, items, abilities };
}
