import type { Hyperparameters } from "../calibration/hyperparameters.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import { Mastery } from "../calibration/learner.ts";
import type { AnswerKey } from "../records/grading.ts";
import { LIMITS } from "../records/limits.ts";
import type { Settings } from "../records/settings.ts";
import { Pool } from "../selection/pool.ts";
import type { Listing } from "./listing.ts";
import { TopicSettings } from "./topic-settings.ts";

/** What learners are served from: a bank's settings, hyperparameters and items, as a host last heard them. */
export abstract class Catalogue {
  /** With quotas by topic number. */
  settings!: Settings;
  values!: Hyperparameters;
  mastery!: Mastery;
  readonly pool: Pool;
  readonly ids: string[] = [];
  readonly numbers = new Map<string, number>();
  /** A shard has them without their priors. */
  readonly listings: Listing[] = [];
  readonly topics: string[] = [];
  private readonly topicNumbers = new Map<string, number>();
  readonly topicSettings: TopicSettings = new TopicSettings(this);
  /** The key revision of each item whose key has been corrected. */
  readonly corrected = new Map<number, number>();
  /** Made for the first token. In a bank that takes only scores, it would hold every item. */
  private keyless: Set<number> | undefined;
  private readonly groups = new Map<string, number>();

  constructor(readonly table: ItemTable) {
    this.pool = new Pool(table);
  }

  abstract answerKey(item: number, revision: number): AnswerKey;
  /** The table row of an item of which nothing is known. */
  protected abstract blankRow(): Float32Array;

  /** Whether the bank has yet to hear of this item, or of any topic for it. */
  lacks(id: string, topic?: string): boolean {
    const item = this.numbers.get(id);
    return item === undefined || (topic !== undefined && this.listings[item].topics.length === 0);
  }

  /** Items whose answers cannot be graded. A token can send nothing but an answer, so it is not served them. */
  get ungradable(): ReadonlySet<number> {
    if (!this.keyless) {
      this.keyless = new Set();
      this.listings.forEach((_, item) => this.noteGrading(item));
    }
    return this.keyless;
  }

  /** How many items the bank has. */
  get size(): number {
    return this.listings.length;
  }

  /** For the length of some work, has these unknown ids stand as items of which nothing is known, with numbers past `size`. */
  withStandIns<Result>(unknown: string[], work: () => Result): Result {
    if (unknown.length === 0) return work();
    const { table, ids, numbers } = this;
    const [{ size }, blankRow] = [table, this.blankRow()];
    for (const id of unknown) {
      numbers.set(id, table.size);
      ids[table.size] = id;
      table.setRow(table.size, blankRow, 0);
    }
    try {
      return work();
    } finally {
      for (const id of unknown) numbers.delete(id);
      table.size = table.topics.length = ids.length = size;
    }
  }

  hasTopic(name: string): boolean {
    return this.topicNumbers.has(name);
  }

  /** A topic that no item has takes a number that none can have. */
  topicNumber(name: string, spare = 0): number {
    return this.topicNumbers.get(name) ?? LIMITS.topicsPerBank + spare;
  }

  /** Takes the bank's next topics. `configure` must follow, as the settings may name them. */
  addTopics(names: string[]): void {
    for (const name of names) this.topicNumbers.set(name, this.topics.push(name) - 1);
  }

  configure(settings: Settings, values: Hyperparameters): void {
    const quotas = Object.entries(settings.quotas).map(([name, weight], index) => [
      this.topicNumber(name, index),
      weight,
    ]);
    this.settings = { ...settings, quotas: Object.fromEntries(quotas) };
    this.topicSettings.configure(settings);
    const numbered = (names: string[]): number[] => names.map((name) => this.topicNumber(name));
    this.pool.prerequisites = new Map(
      Object.entries(settings.prerequisites).map(([name, needed]) => [this.topicNumber(name), numbered(needed)]),
    );
    this.adopt(values);
  }

  adopt(values: Hyperparameters): void {
    this.values = values;
    this.mastery = new Mastery(this.pool.typical, values, this.settings.mastery);
  }

  /** Adds or changes an item. Its row must be in the table. */
  list(item: number, id: string, listing: Listing): void {
    const { group, set, step, submitted, retired, keyRevision, topics } = listing;
    this.ids[item] = id;
    if (listing.removed) this.numbers.delete(id);
    else this.numbers.set(id, item);
    this.listings[item] = listing;
    this.table.topics[item] = topics;
    this.noteGrading(item);
    if (keyRevision > 0) this.corrected.set(item, keyRevision);
    if (group !== undefined && !this.groups.has(group)) this.groups.set(group, this.groups.size);
    this.pool.place(item, {
      servable: submitted,
      retired,
      group: group === undefined ? -1 : this.groups.get(group)!,
      set,
      step,
      keyChecked: listing.dismissed?.includes("mis_keyed"),
    });
  }

  private noteGrading(item: number): void {
    const { keyFault, retired } = this.listings[item];
    if (keyFault && !retired) this.keyless?.add(item);
    else this.keyless?.delete(item);
  }
}
