import { randomLcg, randomNormal } from "d3-random";
import { probability } from "../../irt/curve.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { Random } from "../../maths/random.ts";
import { mean, sd } from "../../maths/statistics.ts";
import type { Scenario, TrueItem } from "./scenario.ts";

interface TrueLearner {
  ability: number;
  speed: number;
  /** Ability gained for each e-fold of practice. */
  growth: number;
  byTopic: number[];
  clicksThrough: boolean;
  answered: number;
}

export interface Answer {
  score: number;
  timeMs: number;
}

const DIFFICULTY_SD = 1.2;
const TOPICS = 10;
const CHANCE = 0.25;
const LEAK_DROP = 2.5;

/** The truth that engines try to find. Worlds of one scenario hold the same items and the same learners. */
export class World {
  readonly items: TrueItem[];
  /** What a predictor of the scenario's skill would say of each item. */
  readonly priors: Belief[] | undefined;
  readonly leaked: number[] = [];
  private readonly logTimes: number[];
  private readonly learners: TrueLearner[] = [];
  private readonly people: Random;
  private readonly luck: Random;
  private readonly timeNoise: () => number;

  constructor(private readonly scenario: Scenario) {
    const { world, items, priorR2, seed } = scenario;
    const normal = randomNormal.source(seededRandom(seed, "items"))();
    this.people = seededRandom(seed, "learners");
    this.luck = seededRandom(seed, "answers");
    this.timeNoise = randomNormal.source(seededRandom(seed, "times"))(0, 0.5);
    const base =
      typeof items === "number"
        ? Array.from({ length: items }, (): TrueItem => ({ a: 1, b: DIFFICULTY_SD * normal(), c: 0, topics: [] }))
        : items;
    this.items = base.map(({ a, b, c, topics }, item) => ({
      a: world === "discrimination" ? a * Math.exp(0.4 * normal()) : a,
      b,
      c: world === "guessing" ? CHANCE : c,
      topics: world === "topics" && topics.length === 0 ? [item % TOPICS] : topics,
    }));
    const difficulties = this.items.map(({ b }) => b);
    const [centre, spread] = [mean(difficulties), sd(difficulties) || 1];
    /** A standard normal figure that has correlation r with an item's difficulty. */
    const related = (b: number, r: number): number => (r * (b - centre)) / spread + Math.sqrt(1 - r * r) * normal();
    this.logTimes = difficulties.map((b) => Math.log(20_000) + 0.4 * related(b, world === "timed" ? 0.7 : 0));
    const r = Math.sqrt(priorR2);
    if (r > 0) {
      const priorSd = spread * Math.sqrt(1 - priorR2);
      this.priors = difficulties.map((b) => ({ mean: centre + spread * r * related(b, r), sd: priorSd }));
    }
  }

  /** How many options a learner sees on an item, or 0 if the answer is open. */
  options(item: number): number {
    const { c } = this.items[item];
    return c > 0.1 ? Math.round(1 / c) : 0;
  }

  /** A learner's overall ability at present. */
  ability(id: number): number {
    const { ability, growth, answered } = this.learner(id);
    return ability + growth * Math.log1p(answered / 10);
  }

  /** Whether a learner's answers say anything about their ability. */
  tries(id: number): boolean {
    return !this.learner(id).clicksThrough;
  }

  answer(id: number, item: number): Answer {
    const learner = this.learner(id);
    if (learner.clicksThrough) return { score: Number(this.luck() < CHANCE), timeMs: 300 * Math.exp(this.timeNoise()) };
    const { a, b, c, topics } = this.items[item];
    let ability = this.ability(id);
    if (learner.byTopic.length > 0) ability += learner.byTopic[topics[0] % TOPICS];
    learner.answered++;
    return {
      score: Number(this.luck() < probability(a, c, ability - b)),
      timeMs: Math.exp(this.logTimes[item] - learner.speed + this.timeNoise()),
    };
  }

  /** Call this once, when half of the responses are in. */
  passHalfway(): void {
    if (this.scenario.world !== "leak") return;
    for (let item = 0; item < this.items.length; item += 50) {
      this.items[item].b -= LEAK_DROP;
      this.leaked.push(item);
    }
  }

  private learner(id: number): TrueLearner {
    while (this.learners.length <= id) {
      const { world } = this.scenario;
      const normal = randomNormal.source(this.people)();
      this.learners.push({
        ability: normal(),
        speed: 0.3 * normal(),
        growth: world === "learning" ? 0.5 + 0.2 * normal() : 0,
        byTopic: world === "topics" ? Array.from({ length: TOPICS }, () => 0.6 * normal()) : [],
        clicksThrough: world === "rapid" && this.people() < 1 / 7,
        answered: 0,
      });
    }
    return this.learners[id];
  }
}

/** A stream of its own for each seed and purpose, so that drawing more for one purpose changes no other. */
export function seededRandom(seed: number, purpose: string): Random {
  let hash = seed;
  for (let i = 0; i < purpose.length; i++) {
    hash = Math.imul(hash ^ purpose.charCodeAt(i), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return randomLcg(hash >>> 0);
}
