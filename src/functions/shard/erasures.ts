import { hash53 } from "../../records/hash.ts";
import { learnerTables } from "../backup/tables.ts";
import { Facts } from "../storage.ts";
import type { SqlLog } from "./log.ts";

/** No test has this name. */
const ANY_TEST = "";

/** All that it takes to erase one learner from a shard's tables. It does not name the learner. */
export interface Erasure {
  /** Left out if the shard had no such learner. */
  serial?: number;
  /** The places of their responses in the log, in rising order. */
  sequence: number[];
  /** One for each key of a response and each name of a test, mixed with the id. */
  hashes: number[];
  idHash: number;
  at: number;
}

/** What stays of erased learners: one-way hashes, tied to nothing, so that old calls and tokens cannot bring them back. */
export class Erasures {
  /** How many serial numbers have no learner. */
  count: number;
  private readonly facts: Facts<{ erased: number }>;

  constructor(private readonly sql: SqlStorage) {
    this.facts = new Facts(sql);
    this.count = this.facts.get("erased") ?? 0;
  }

  /** The erasure of a learner who has these responses and tests. */
  static of(id: string, held?: { serial: number; sequence: number[]; keys: number[]; tests: string[] }): Erasure {
    const { serial, sequence = [], keys = [], tests = [] } = held ?? {};
    const names = tests.length > 0 ? [...tests, ANY_TEST] : [];
    const hashes = [...keys, ...names.map((name) => hash53(name))].map((key) => hash53(id, key));
    return { serial, sequence, hashes, idHash: hash53(id), at: Date.now() };
  }

  apply({ serial, sequence, hashes, idHash, at }: Erasure, log: SqlLog): void {
    const { sql } = this;
    sql.exec("INSERT OR REPLACE INTO erased_ids VALUES (?, ?)", idHash, at);
    for (const hash of hashes) sql.exec("INSERT OR IGNORE INTO erased_keys VALUES (?)", hash);
    if (serial === undefined) return;
    for (const table of learnerTables(sql)) sql.exec(`DELETE FROM ${table} WHERE serial = ?`, serial);
    // An empty row stays, so that the serial number is not given out again.
    sql.exec("INSERT INTO learners (serial) VALUES (?)", serial);
    this.facts.set("erased", ++this.count);
    log.blank(sequence.filter((place) => place <= log.head));
  }

  /** In a shard that has just been restored, applies the erasures that came while its backup was being taken. */
  catchUp(log: SqlLog): void {
    const { sql } = this;
    const late = sql.exec<{ erasure: string }>("SELECT erasure FROM late_erasures").toArray();
    if (late.length === 0) return;
    for (const { erasure } of late) this.apply(JSON.parse(erasure) as Erasure, log);
    sql.exec("DELETE FROM late_erasures");
    this.count = sql
      .exec<{ gone: number }>("SELECT coalesce(max(serial), 0) - count(id) AS gone FROM learners")
      .one().gone;
    this.facts.set("erased", this.count);
  }

  /** Has responses with these keys count as duplicates if they come under this id again. */
  remember(id: string, keys: number[]): void {
    for (const key of keys) this.sql.exec("INSERT OR IGNORE INTO erased_keys VALUES (?)", hash53(id, key));
  }

  /** When a learner of this id was last erased. */
  erasedAt(id: string): number | undefined {
    return this.sql.exec<{ at: number }>("SELECT at FROM erased_ids WHERE hash = ?", hash53(id)).toArray()[0]?.at;
  }

  /** Whether an erased learner of this id had a response with this key. */
  hadResponse(id: string, key: number): boolean {
    return (
      this.count > 0 && this.sql.exec("SELECT 1 FROM erased_keys WHERE key = ?", hash53(id, key)).toArray().length > 0
    );
  }

  hadTest(id: string, name = ANY_TEST): boolean {
    return this.hadResponse(id, hash53(name));
  }
}
