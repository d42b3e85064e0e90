import { randomNormal } from "d3-random";
import { logistic } from "../../maths/logistic.ts";
import { mean, sum } from "../../maths/statistics.ts";
import { shuffled } from "../../maths/random.ts";
import { seededRandom } from "../closed-loop/world.ts";
import type { DesignName } from "./design-names.ts";

interface DesignRow {
  learner: number;
  item: number;
  score: number;
  /** Epoch ms. */
  at?: number;
  topic?: number;
}

/** A log of Rasch responses, and the items' true difficulties on the scale where the learners start at a mean of 0. */
export interface DesignLog {
  rows: DesignRow[];
  difficulties: number[];
}

const START = Date.UTC(2026, 8, 7, 9);
const [ANSWER_MS, WEEK_MS] = [30_000, 7 * 86_400_000];

const range = (length: number, from = 0): number[] => Array.from({ length }, (_, at) => from + at);

/** Seeded learners and items, and ways for them to meet. */
class Class {
  readonly abilities: number[] = [];
  readonly difficulties: number[] = [];
  readonly random;
  private readonly normal;

  constructor(seed: number) {
    this.random = seededRandom(seed, "answers");
    this.normal = randomNormal.source(this.random)();
  }

  enrol(count: number, mean = 0): number[] {
    return range(count).map(() => this.abilities.push(mean + this.normal()) - 1);
  }

  /** New items, easiest first. */
  write(count: number, mean = 0, sd = 1.2): number[] {
    const difficulties = range(count).map(() => mean + sd * this.normal());
    return difficulties.sort((a, b) => a - b).map((difficulty) => this.difficulties.push(difficulty) - 1);
  }

  answer(learner: number, item: number, help = 0): DesignRow {
    const chance = logistic(this.abilities[learner] + help - this.difficulties[item]);
    return { learner, item, score: Number(this.random() < chance) };
  }

  /** One sitting for each learner. With a `start`, the rows have dates. */
  sit(learners: number[], items: number[], start?: number): DesignRow[][] {
    return learners.map((learner) =>
      items.map((item, turn) => ({ ...this.answer(learner, item), at: start && start + turn * ANSWER_MS })),
    );
  }

  chapters(): DesignRow[] {
    const learners = this.enrol(150);
    return range(6).flatMap((topic) =>
      this.sit(learners, this.write(10, 0.6 * (topic - 2.5), 0.5), START + topic * WEEK_MS)
        .flat()
        .map((row) => ({ ...row, topic })),
    );
  }

  twoYears(abler: number): DesignRow[] {
    const [first, common, second] = [this.write(20), this.write(10), this.write(20)];
    return [
      ...this.sit(this.enrol(300), [...first, ...common], START),
      ...this.sit(this.enrol(300, abler), [...common, ...second], START + 52 * WEEK_MS),
    ].flat();
  }

  /** A test from easy to hard, which ends after three misses in a row. */
  stopping(): DesignRow[][] {
    return this.sit(this.enrol(400), this.write(40, -0.5)).map((rows) => {
      const last = rows.findIndex((_, turn) => turn >= 2 && total(rows.slice(turn - 2, turn + 1)) === 0);
      return last < 0 ? rows : rows.slice(0, last + 1);
    });
  }

  /** A quiz in which each miss is followed by the rows that `again` gives. */
  retrying(again: (miss: DesignRow) => DesignRow[]): DesignRow[] {
    const rows = this.sit(this.enrol(300), this.write(15)).flat();
    return rows.flatMap((row) => (row.score === 1 ? row : [row, ...again(row)]));
  }
}

const total = (rows: DesignRow[]): number => sum(rows.map(({ score }) => score));

const LOGS: Record<DesignName, (it: Class) => DesignRow[]> = {
  shuffled: (it) => it.sit(it.enrol(300), it.write(15)).flatMap((rows) => shuffled(rows, it.random)),
  "easy-first": (it) => it.sit(it.enrol(300), it.write(15)).flat(),
  "small-class": (it) => it.sit(it.enrol(30), it.write(15)).flat(),
  "hard-first": (it) => it.sit(it.enrol(300), it.write(15).reverse()).flat(),
  "by-total": (it) =>
    it
      .sit(it.enrol(400), shuffled(it.write(15), it.random))
      .sort((one, other) => total(one) - total(other))
      .flat(),
  "by-question": (it) => {
    const learners = it.enrol(300);
    return it.write(15).flatMap((item) => it.sit(learners, [item]).flat());
  },
  "second-year": (it) => it.twoYears(1),
  chapters: (it) => it.chapters(),
  retries: (it) =>
    it.retrying(({ learner, item }) => {
      const tries = [it.answer(learner, item, 0.9)];
      while (tries.at(-1)!.score === 0) tries.push(it.answer(learner, item, 0.9 * (tries.length + 1)));
      return tries;
    }),
  "shown-answer": (it) => it.retrying((miss) => [{ ...miss, score: Number(it.random() < 0.85) }]),
  "second-go": (it) =>
    it.sit(it.enrol(300), it.write(15)).flatMap((rows) => {
      const misses = rows.filter(({ score }) => score === 0);
      return [...rows, ...misses.map((miss) => ({ ...miss, score: Number(it.random() < 0.85) }))];
    }),
  "newest-first": (it) => it.chapters().reverse(),
  "drop-out": (it) => it.stopping().flat(),
  "by-score": (it) =>
    it
      .sit(it.enrol(300), it.write(15))
      .flat()
      .sort((one, other) => one.score - other.score),
  "by-item": (it) =>
    it
      .sit(it.enrol(300), it.write(15))
      .flat()
      .sort((one, other) => one.item - other.item || one.score - other.score),
  "by-score-and-item": (it) =>
    it
      .sit(it.enrol(300), it.write(15))
      .flat()
      .sort((one, other) => one.score - other.score || one.item - other.item),
  "two-stage": (it) => {
    const [easy, routing, hard] = [it.write(10, -1.3, 0.6), it.write(10, 0, 0.4), it.write(10, 1.3, 0.6)];
    return it
      .sit(it.enrol(500), routing)
      .flatMap((rows) => [...rows, ...it.sit([rows[0].learner], total(rows) > 5 ? hard : easy).flat()])
      .sort((one, other) => one.item - other.item);
  },
  "ranked-drop-out": (it) =>
    it
      .stopping()
      .sort((one, other) => total(one) - total(other))
      .flat(),
  "two-quizzes": (it) => [-0.7, 0.7].flatMap((level) => it.sit(it.enrol(150), it.write(12, level, 0.8)).flat()),
  "weaker-year": (it) => it.twoYears(-1).map(({ at: _, ...row }) => row),
  "long-course": (it) => it.sit(it.enrol(60), it.write(200, 0, 1.5)).flat(),
  practice: (it) => {
    const items = it.write(30);
    return it
      .enrol(300)
      .flatMap((learner) =>
        shuffled(items, it.random).map((item, turn) => it.answer(learner, item, (0.6 * turn) / 30)),
      );
  },
};

export function designLog(name: DesignName, seed: number): DesignLog {
  const simulated = new Class(seed);
  const rows = LOGS[name](simulated);
  const zero = mean(simulated.abilities);
  return { rows, difficulties: simulated.difficulties.map((difficulty) => difficulty - zero) };
}
