import type { Learner } from "../../calibration/learner.ts";
import { hash53 } from "../../records/hash.ts";
import { newSession } from "../../selection/session.ts";
import { Facts } from "../storage/facts.ts";
import { History } from "./history.ts";
import { StoredLearner, type Test } from "./stored-learner.ts";

type Row = { serial: number; id: string; state: ArrayBuffer; test: string | null };

/** What a learner costs in memory besides the state and the buckets. */
const LEARNER_BYTES = 1500;

/**
 * A shard's learners. An id stands in one row only; everything else knows a learner by serial number.
 * Changes are made in memory, noted with `touch`, and written by `save` in the caller's transaction.
 */
export class LearnerStore {
  private serials: number;
  private erased: number;
  private readonly facts: Facts<{ erased: number }>;
  private readonly touched = new Map<string, StoredLearner>();
  /** Two generations of cache: when the young one has taken in its share of bytes, the old one goes. */
  private young = new Map<string, StoredLearner>();
  private old = new Map<string, StoredLearner>();
  private bytes = 0;
  private readonly weigh = (bytes: number): void => void (this.bytes += bytes);

  constructor(
    private readonly sql: SqlStorage,
    private readonly cacheBytes: () => number,
  ) {
    this.facts = new Facts(sql);
    this.serials = sql.exec<{ last: number }>("SELECT coalesce(max(serial), 0) AS last FROM learners").one().last;
    this.erased = this.facts.get("erased") ?? 0;
  }

  get size(): number {
    return this.serials - this.erased;
  }

  find(id: string): StoredLearner | undefined {
    const cached = this.young.get(id);
    if (cached) return cached;
    const learner = this.old.get(id) ?? this.read("WHERE id = ?", id)[0];
    if (learner) this.cache(learner);
    return learner;
  }

  create(id: string, beliefs: Learner): StoredLearner {
    const serial = ++this.serials;
    const learner = new StoredLearner(serial, id, beliefs, new History(this.sql, serial, this.weigh), false);
    this.cache(learner);
    return this.touch(learner);
  }

  touch(learner: StoredLearner): StoredLearner {
    this.touched.set(learner.id, learner);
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
    }
    this.touched.clear();
    if (2 * this.bytes > this.cacheBytes()) [this.old, this.young, this.bytes] = [this.young, new Map(), 0];
  }

  /** Learners in the order they came, for reading only. */
  page(afterSerial: number, limit: number): StoredLearner[] {
    return this.read("WHERE serial > ? AND +id IS NOT NULL ORDER BY serial LIMIT ?", afterSerial, limit);
  }

  /** The ids of those of these learners who have not been erased. */
  ids(serials: Iterable<number>): Map<number, string> {
    const query =
      "SELECT serial, id FROM learners WHERE serial IN (SELECT value FROM json_each(?)) AND +id IS NOT NULL";
    return new Map(this.sql.exec(query, JSON.stringify([...new Set(serials)])).raw<[number, string]>());
  }

  testNames(learner: StoredLearner): string[] {
    const earlier = this.sql
      .exec<{ name: string }>("SELECT name FROM tests WHERE serial = ?", learner.serial)
      .toArray();
    return [...earlier, ...(learner.test ? [learner.test] : [])].map(({ name }) => name);
  }

  test(learner: StoredLearner, name = learner.test?.name): Test | undefined {
    if (name === learner.test?.name) return learner.test;
    const [row] = this.sql.exec<{ json: string }>(
      "SELECT json FROM tests WHERE serial = ? AND name = ?",
      learner.serial,
      name,
    );
    return row && (JSON.parse(row.json) as Test);
  }

  /** Keeps a change to one of a learner's tests. */
  saveTest(learner: StoredLearner, test: Test): void {
    if (test === learner.test) this.touch(learner);
    else
      this.sql.exec("INSERT OR REPLACE INTO tests VALUES (?, ?, ?)", learner.serial, test.name, JSON.stringify(test));
  }

  /** Makes the test of this name the learner's latest, starting it if it is new. */
  resumeTest(learner: StoredLearner, name = learner.test?.name ?? "default"): Test {
    const previous = learner.test;
    if (previous?.name === name) return previous;
    learner.test = this.test(learner, name) ?? { ...newSession(), name };
    this.sql.exec("DELETE FROM tests WHERE serial = ? AND name = ?", learner.serial, name);
    if (previous) this.saveTest(learner, previous);
    return this.touch(learner).test!;
  }

  /**
   * Forgets a learner, and gives the places of their responses in the log. One hash stays for each response's key, mixed
   * with the id and tied to nothing, so that a replay of old events does not bring the learner back.
   */
  erase({ id, serial, history }: StoredLearner): number[] {
    const { sequence, keys } = history.erase();
    for (const key of keys) this.sql.exec("INSERT OR IGNORE INTO erased_keys VALUES (?)", hash53(id, key));
    this.sql.exec("DELETE FROM tests WHERE serial = ?", serial);
    // The row stays, so that its serial number is not given out again.
    this.sql.exec("UPDATE learners SET id = NULL, state = NULL, test = NULL WHERE serial = ?", serial);
    this.facts.set("erased", ++this.erased);
    this.young.delete(id);
    this.old.delete(id);
    return sequence;
  }

  wasErased(id: string, key: number): boolean {
    return (
      this.erased > 0 && this.sql.exec("SELECT 1 FROM erased_keys WHERE key = ?", hash53(id, key)).toArray().length > 0
    );
  }

  private cache(learner: StoredLearner): void {
    this.young.set(learner.id, learner);
    this.weigh(LEARNER_BYTES + 8 * learner.history.tail.length + learner.history.loadedBytes);
  }

  private read(condition: string, ...values: SqlStorageValue[]): StoredLearner[] {
    const rows = this.sql.exec<Row>(`SELECT * FROM learners ${condition}`, ...values).toArray();
    return rows.map(({ serial, id, state, test }) => {
      const learner = StoredLearner.decode(
        serial,
        id,
        new Float64Array(state),
        new History(this.sql, serial, this.weigh),
      );
      if (test) learner.test = JSON.parse(test) as Test;
      return learner;
    });
  }
}
