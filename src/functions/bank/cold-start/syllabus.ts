import type { Belief } from "../../../maths/belief.ts";
import type { Lesson } from "../../../coldstart/priors/retrain.ts";
import { skillOf } from "../../../coldstart/priors/skill.ts";
import type { Skill } from "../../../coldstart/views/predictor.ts";
import { hash53 } from "../../../records/hash.ts";
import { Facts } from "../../storage/facts.ts";
import type { StoredItem } from "../item-store.ts";
import type { ColdStart } from "./cold-start.ts";
import { Teaches } from "./jobs.ts";

/** A rating counts for as much as this many responses when items are chosen. */
const RATING_RESPONSES = 8;
/** More responses than this give an item no further preference, as adaptive serving favours the middle of the scale. */
const ENOUGH_RESPONSES = 30;
/** Items are admitted by their count of responses. Going by the evidence's error would leave out the extremes. */
const LEAST_RESPONSES = 3;
const MOST_FORECASTS = 1000;
const ITEMS_AT_ONCE = 50;

/** What a bank has to teach its predictor, and to test it on. */
export class Syllabus {
  private readonly facts: Facts<{ revisions: number }>;

  constructor(
    private readonly parts: ColdStart,
    sql: SqlStorage,
  ) {
    this.facts = new Facts(sql);
  }

  /** The mean and the sd of the bank's difficulties. */
  spread(): Belief {
    const { difficultyMean, difficultySd } = this.parts.bank.model.values;
    return { mean: difficultyMean, sd: difficultySd };
  }

  /** Grows with what there is to learn from, so that its change says when to train again. */
  material(): number {
    let sum = this.facts.get("revisions") ?? 0;
    for (let item = this.parts.jobs.teaches.length - 1; item >= 0; item--) sum += Math.log1p(this.worth(item));
    return sum;
  }

  /** Notes items that were read again, with other text, traces or ratings. */
  revised(items: number[]): void {
    const change = items.reduce((sum, item) => sum + 2 * Math.log1p(this.worth(item)), 0);
    if (change > 0) this.facts.set("revisions", (this.facts.get("revisions") ?? 0) + change);
  }

  /** The best known items, at most `count`, best first. Among equals the choice is arbitrary but steady. */
  choose(count: number): number[] {
    const [span, size] = [2 ** 20, this.parts.jobs.teaches.length];
    const keys = new Float64Array(size);
    for (let item = 0; item < size; item++) {
      const rank = Math.min(Math.ceil(this.worth(item)), ENOUGH_RESPONSES);
      if (rank > 0) keys[item] = (rank * span + (hash53("", item) % span)) * span + item;
    }
    const best = keys
      .sort()
      .subarray(Math.max(0, size - count))
      .reverse();
    return Array.from(
      best.filter((key) => key > 0),
      (key) => key % span,
    );
  }

  lessons(items: number[]): Omit<Lesson, "record">[] {
    return items.map((item) => {
      const stored = this.parts.bank.items.at(item);
      const { parameters } = stored.listing;
      const given = parameters && { mean: parameters.b, sd: parameters.sd ?? 0 };
      const evidence = this.evidence(stored);
      return {
        item,
        id: stored.content.id,
        measured: given && given.sd < (evidence?.sd ?? Infinity) ? given : evidence,
      };
    });
  }

  /** How the priors of the newest answered items held. */
  async trackRecord(): Promise<{ skill: Skill | null; bank: Belief }> {
    const { bank, jobs } = this.parts;
    const points: Skill["points"] = [];
    for (let item = jobs.teaches.length - 1, looked = 0; item >= 0 && looked < 5 * MOST_FORECASTS; item--) {
      if (!jobs.teaches[item] || bank.model.table.responses(item) === 0) continue;
      if (++looked % ITEMS_AT_ONCE === 0) await scheduler.wait(1);
      if (bank.closed) break;
      const stored = bank.items.at(item);
      const [measured, predicted] = [this.evidence(stored), jobs.get(item)!.forecast];
      if (predicted && measured && points.push({ id: stored.content.id, predicted, measured }) === MOST_FORECASTS)
        break;
    }
    const spread = this.spread();
    return { skill: skillOf(points, spread), bank: spread };
  }

  /** In responses. */
  private worth(item: number): number {
    const teaches = this.parts.jobs.teaches[item];
    if (!teaches) return 0;
    return this.parts.bank.model.table.responses(item) + (teaches === Teaches.rating ? RATING_RESPONSES : 0);
  }

  /** What responses alone say of an item. Under a wrong key they say nothing about its text. */
  private evidence({ item }: StoredItem): Belief | null {
    const { evidence, flags, responses } = this.parts.bank.model.describe(item);
    const sound = !flags.some(({ kind }) => kind === "mis_keyed");
    return sound && responses >= LEAST_RESPONSES ? evidence : null;
  }
}
