import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import type { Learner } from "../../calibration/learner.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { concatenate } from "../../maths/vectors.ts";
import { Cache } from "../cache.ts";
import { Erasures, type Erasure } from "./erasures.ts";
import { Learners, TRANSIENT } from "../../engine/learners.ts";
import { History, HISTORY_WIDTH, type BucketStore } from "../../engine/history.ts";
import { StoredLearner, type Test } from "../../engine/stored-learner.ts";

type Row = { serial: number; id: string; state: ArrayBuffer; test: string | null; voided: number };

/** What a learner costs in memory besides their history, and what each topic that they have met does. */
const [LEARNER_BYTES, TOPIC_BYTES] = [2000, 400];
/** A bucket of a history is stored in parts of this many numbers. */
const PART_LENGTH = 256 * HISTORY_WIDTH;

/** One learner's rows of the history table. */
class Buckets implements BucketStore {
  constructor(
    private readonly sql: SqlStorage,
    private readonly serial: number,
  ) {}

  read(bucket: number): Float64Array {
    const query = "SELECT entries FROM history WHERE serial = ? AND bucket = ? ORDER BY part";
    const parts = this.sql.exec<{ entries: ArrayBuffer }>(query, this.serial, bucket).toArray();
    return concatenate(parts.map((part) => new Float64Array(part.entries)));
  }

  write(bucket: number, entries: Float64Array, kept: number): void {
    for (let part = Math.floor(kept / PART_LENGTH); part * PART_LENGTH < entries.length; part++) {
      const slice = entries.subarray(part * PART_LENGTH, (part + 1) * PART_LENGTH);
      this.sql.exec("INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?)", this.serial, bucket, part, slice);
    }
  }

  delete(bucket?: number): void {
    if (bucket === undefined) this.sql.exec("DELETE FROM history WHERE serial = ?", this.serial);
    else this.sql.exec("DELETE FROM history WHERE serial = ? AND bucket = ?", this.serial, bucket);
  }

  grew(bytes: number): void {
    Cache.grew(bytes);
  }
}

/**
 * A shard's learners. An id stands in one row only; everything else knows a learner by serial number.
 * Changes are made in memory, noted with `touch`, and written by `save` in the caller's transaction.
 */
export class LearnerStore extends Learners {
  /** The highest serial number so far. */
  serials: number;
  private readonly touched = new Map<string, StoredLearner>();
  private readonly cache = new Cache<string, StoredLearner>(
    ({ history, beliefs }) =>
      LEARNER_BYTES + TOPIC_BYTES * beliefs.proficiency.topics.size + 8 * history.tail.length + history.loadedBytes,
  );

  constructor(
    private readonly sql: SqlStorage,
    readonly erasures: Erasures,
    private readonly values: () => Hyperparameters,
  ) {
    super();
    this.serials = sql.exec<{ last: number }>("SELECT coalesce(max(serial), 0) AS last FROM learners").one().last;
  }

  get size(): number {
    return this.serials - this.erasures.count;
  }

  find(id: string): StoredLearner | undefined {
    const cached = this.cache.get(id);
    if (cached) return cached;
    const [stored] = this.read("WHERE id = ?", id);
    return stored && this.cache.set(id, stored);
  }

  create(id: string, beliefs: Learner): StoredLearner {
    const serial = ++this.serials;
    const learner = new StoredLearner(serial, id, beliefs, new History(new Buckets(this.sql, serial)), false);
    return this.touch(this.cache.set(id, learner));
  }

  touch(learner: StoredLearner): StoredLearner {
    if (learner.serial !== TRANSIENT) this.touched.set(learner.id, learner);
    return learner;
  }

  save(): void {
    for (const learner of this.touched.values()) {
      learner.history.spill();
      const test = learner.test ? JSON.stringify(learner.test) : null;
      if (learner.stored)
        this.sql.exec(
          "UPDATE learners SET state = ?, test = ? WHERE serial = ?",
          learner.encode(),
          test,
          learner.serial,
        );
      else
        this.sql.exec("INSERT INTO learners VALUES (?, ?, ?, ?)", learner.serial, learner.id, learner.encode(), test);
      learner.stored = true;
      learner.outdated = false;
    }
    this.touched.clear();
  }

  /** Learners in the order they came, for reading only. */
  page(afterSerial: number, limit: number, cohort?: string): StoredLearner[] {
    const members = "SELECT serial FROM cohorts WHERE cohort = ? AND serial > ? ORDER BY serial LIMIT ?";
    if (cohort !== undefined)
      return this.read(`WHERE serial IN (${members}) ORDER BY serial`, cohort, afterSerial, limit);
    return this.read("WHERE serial > ? AND +id IS NOT NULL ORDER BY serial LIMIT ?", afterSerial, limit);
  }

  /**
   * The learners after one serial number and up to another, which can be changed and touched. If there are `most` of
   * them, `last` is the last one's serial number; otherwise it is `until`.
   */
  current(after: number, until: number, most: number): { learners: Map<number, StoredLearner>; last: number } {
    const condition = "WHERE serial > ? AND serial <= ? AND +id IS NOT NULL ORDER BY serial LIMIT ?";
    const found = this.read(condition, after, Math.min(until, this.serials), Math.ceil(most));
    const learners = new Map(found.map((learner) => [learner.serial, this.cache.get(learner.id) ?? learner]));
    return { learners, last: found.length >= most ? found.at(-1)!.serial : until };
  }

  /** The abilities that any of these learners were given to start from. */
  starts(serials: Iterable<number>): Map<number, Belief | undefined> {
    const condition = "WHERE serial IN (SELECT value FROM json_each(?)) AND +id IS NOT NULL";
    return new Map(
      this.read(condition, JSON.stringify([...serials])).map(({ serial, beliefs }) => [serial, beliefs.start]),
    );
  }

  /** The learners who have a test, from this serial number on, with their tests' names in order. For reading only. */
  *withTests(serial: number): Generator<{ learner: StoredLearner; names: string[] }> {
    for (let learner: StoredLearner | undefined; ; serial = learner.serial + 1) {
      [learner] = this.read("WHERE serial >= ? AND test IS NOT NULL ORDER BY serial LIMIT 1", serial);
      if (!learner) return;
      yield { learner, names: this.testNames(learner).sort() };
    }
  }

  /** Those of these learners who have not been erased, to be changed and touched. */
  bySerial(serials: Iterable<number>): Map<number, StoredLearner> {
    const wanted = new Set(serials);
    // One who came in this transaction has no row yet.
    const unsaved = [...this.touched.values()].filter(({ serial, stored }) => !stored && wanted.has(serial));
    const saved = Array.from(this.ids(wanted).values(), (id) => this.find(id)!);
    return new Map([...unsaved, ...saved].map((learner) => [learner.serial, learner]));
  }

  /** The ids of those of these learners who have not been erased. */
  ids(serials: Iterable<number>): Map<number, string> {
    const query =
      "SELECT serial, id FROM learners WHERE serial IN (SELECT value FROM json_each(?)) AND +id IS NOT NULL";
    return new Map(this.sql.exec(query, JSON.stringify([...new Set(serials)])).raw<[number, string]>());
  }

  hadErased(id: string, key: number): boolean {
    return this.erasures.hadResponse(id, key);
  }

  /** Begins to forget a learner. `Erasures.apply` must finish it, in the same transaction. */
  erase(id: string): Erasure {
    const learner = this.find(id);
    this.cache.delete(id);
    this.touched.delete(id);
    return Erasures.of(
      id,
      learner && { serial: learner.serial, tests: this.testNames(learner), ...learner.history.erase() },
    );
  }

  protected earlierTestNames(serial: number): string[] {
    return [...this.sql.exec("SELECT name FROM tests WHERE serial = ?", serial).raw<[string]>()].flat();
  }

  protected earlierTest(serial: number, name: string | undefined): Test | undefined {
    return this.earlierTests("serial = ? AND name = ?", serial, name ?? null)[0];
  }

  protected unfinishedTests(serial: number): Test[] {
    return this.earlierTests("serial = ? AND json ->> '$.end' IS NULL", serial);
  }

  protected putEarlierTest(serial: number, test: Test): void {
    this.sql.exec("INSERT OR REPLACE INTO tests VALUES (?, ?, ?)", serial, test.name, JSON.stringify(test));
  }

  protected deleteEarlierTest(serial: number, name: string): void {
    this.sql.exec("DELETE FROM tests WHERE serial = ? AND name = ?", serial, name);
  }

  private earlierTests(condition: string, ...values: SqlStorageValue[]): Test[] {
    const rows = this.sql.exec<{ json: string }>(`SELECT json FROM tests WHERE ${condition}`, ...values);
    return Array.from(rows, ({ json }) => JSON.parse(json) as Test);
  }

  private read(condition: string, ...values: SqlStorageValue[]): StoredLearner[] {
    const voided = "SELECT count(*) FROM versions WHERE owner = serial AND void = 1";
    const rows = this.sql.exec<Row>(`SELECT *, (${voided}) AS voided FROM learners ${condition}`, ...values).toArray();
    return rows.map(({ serial, id, state, test, voided }) => {
      const learner = StoredLearner.decode(
        serial,
        id,
        new Float64Array(state),
        new History(new Buckets(this.sql, serial)),
        this.values(),
      );
      learner.history.voided = voided;
      if (test) learner.test = JSON.parse(test) as Test;
      return learner;
    });
  }
}
