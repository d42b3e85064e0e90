import type { Belief } from "../../../maths/gaussian.ts";
import type { TrainingItem } from "../../../coldstart/priors/retrain.ts";
import { skillOf } from "../../../coldstart/predictors/metrics.ts";
import { Teaches } from "../../../coldstart/scoring/job.ts";
import { questionText, type Exemplar } from "../../../coldstart/traces/prompts.ts";
import type { Skill } from "../../../coldstart/views.ts";
import { hash53 } from "../../../records/hash.ts";
import { Facts } from "../../storage.ts";
import type { StoredItem } from "../../../engine/listing.ts";
import type { ColdStartHost } from "./host.ts";
import type { Jobs } from "./jobs.ts";

/** The parts of a bank's cold start that this one uses. */
interface Host {
  bank: ColdStartHost;
  jobs: Jobs;
}

/** A label counts for as much as this many responses when items are chosen. */
const LABEL_RESPONSES = 8;
/** More responses than this give an item no further preference, as adaptive serving favours the middle of the scale. */
const ENOUGH_RESPONSES = 30;
/** Items are admitted by their count of responses. Going by the evidence's error would leave out the extremes. */
const LEAST_RESPONSES = 3;
/** With its limit on characters, these keep the training Worker within its memory and its CPU time. */
const MOST_ITEMS = 1000;
const MOST_UNANSWERED = 100;
/** What an item with ratings adds to the material, so that three of them set a rater's scale. */
const RATED_MATERIAL = 2;
/** A rater is shown the measured items at these quantiles of difficulty, once there are enough short ones to choose from. */
const EXEMPLAR_QUANTILES = [0.1, 0.37, 0.63, 0.9];
const EXEMPLAR_CANDIDATES = { least: 8, most: 60, responses: 25, characters: 1500 };
/** Choosing exemplars looks at every item, so a choice stands for a millisecond for each so many. */
const ITEMS_PER_STALE_MS = 20;
const MOST_FORECASTS = 1000;
const ITEMS_AT_ONCE = 50;

/** What a bank has to teach its predictor, and to test it on. */
export class TrainingSet {
  private readonly facts: Facts<{ revisions: number }>;
  private shown = { exemplars: [] as Exemplar[], at: 0 };

  constructor(
    private readonly cold: Host,
    sql: SqlStorage,
  ) {
    this.facts = new Facts(sql);
  }

  /** The mean and the sd of the bank's difficulties. */
  spread(): Belief {
    const { difficultyMean, difficultySd } = this.cold.bank.model.values;
    return { mean: difficultyMean, sd: difficultySd };
  }

  /** Grows with what there is to learn from, so that its change says when to train again. */
  material(): number {
    let sum = this.facts.get("revisions") ?? 0;
    this.cold.jobs.teaches.forEach((teaches, item) => {
      sum += Math.log1p(this.worth(item)) + (teaches === Teaches.ratings ? RATED_MATERIAL : 0);
    });
    return sum;
  }

  /** How many items have been read. */
  size(): number {
    return this.cold.jobs.teaches.reduce<number>((count, teaches) => count + Number(teaches !== Teaches.nothing), 0);
  }

  /** Notes items that were read again, with other text, traces or ratings. */
  revised(items: number[]): void {
    const change = items.reduce((sum, item) => sum + 2 * Math.log1p(this.worth(item)), 0);
    if (change > 0) this.facts.set("revisions", (this.facts.get("revisions") ?? 0) + change);
  }

  /** The items to train on, after an even spread of the unanswered ones, whose priors the training is for. */
  sample(): number[] {
    const unanswered = this.cold.jobs.teaches.flatMap((teaches, item) =>
      teaches && this.worth(item) === 0 ? item : [],
    );
    const step = Math.ceil(unanswered.length / MOST_UNANSWERED);
    return [...unanswered.filter((_, at) => at % step === 0), ...this.bestKnown(MOST_ITEMS)];
  }

  /** A few measured items from easy to hard, to show to a rater. None until there are enough. */
  exemplars(): Exemplar[] {
    const { bank } = this.cold;
    if (Date.now() - this.shown.at <= bank.items.size / ITEMS_PER_STALE_MS) return this.shown.exemplars;
    const candidates = this.bestKnown(EXEMPLAR_CANDIDATES.most)
      .filter((item) => bank.model.table.responses(item) >= EXEMPLAR_CANDIDATES.responses)
      .flatMap((item) => {
        const stored = bank.items.at(item);
        const [evidence, { length }] = [this.evidence(stored), questionText(stored.content)];
        const fits = evidence && length > 0 && length <= EXEMPLAR_CANDIDATES.characters;
        return fits ? { question: stored.content, difficulty: evidence.mean } : [];
      })
      .sort((a, b) => a.difficulty - b.difficulty);
    const quantiles = candidates.length >= EXEMPLAR_CANDIDATES.least ? EXEMPLAR_QUANTILES : [];
    this.shown = { exemplars: quantiles.map((p) => candidates[Math.floor(p * candidates.length)]), at: Date.now() };
    return this.shown.exemplars;
  }

  /** The best known items, at most `count`, best first. Among equals the choice is arbitrary but steady. */
  private bestKnown(count: number): number[] {
    const [span, size] = [2 ** 20, this.cold.jobs.teaches.length];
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

  measurements(items: number[]): Omit<TrainingItem, "record">[] {
    return items.map((item) => {
      const stored = this.cold.bank.items.at(item);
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
    const { bank, jobs } = this.cold;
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
    const teaches = this.cold.jobs.teaches[item];
    if (!teaches) return 0;
    return this.cold.bank.model.table.responses(item) + (teaches === Teaches.label ? LABEL_RESPONSES : 0);
  }

  /** What responses alone say of an item. Under a wrong key they say nothing about its text. */
  private evidence({ item, listing }: StoredItem): Belief | null {
    const { evidence, flags, responses } = this.cold.bank.model.describe(item);
    const sound = listing.dismissed?.includes("mis_keyed") || !flags.some(({ kind }) => kind === "mis_keyed");
    return sound && responses >= LEAST_RESPONSES ? evidence : null;
  }
}
