import type { ItemRecord } from "../../coldstart/priors/predictors.ts";
import type { Trained } from "../../coldstart/scoring/training-schedule.ts";
import type { BankScoring } from "../../api/scoring.ts";
import type { Json, TrainingReport } from "../inference/protocol.ts";
import { Facts, FACTS_TABLE } from "../storage.ts";

export const SCORER_MIGRATIONS = [
  `${FACTS_TABLE}
   CREATE TABLE records (item INTEGER PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE texts (name TEXT, part INTEGER, text TEXT NOT NULL, PRIMARY KEY (name, part));`,
];

interface ScorerFacts {
  /** Names the models as they now are. Null while there are none. */
  stamp: string | null;
  /** What the bank had when it last trained. Null makes it train again. */
  trainedOn: Trained | null;
  /** The first item whose prior is from older models. Null when none is. */
  refreshFrom: number | null;
  featuresVersion: number;
  inference: BankScoring["inference"];
  deleted: true;
}

interface Texts {
  uploaded: Json<unknown>;
  learned: Json<unknown>;
  report: Json<TrainingReport & { finishedAt: string }>;
}

export type StoredRecord = { item: number; record: Json<ItemRecord> };

/** A row holds 2 MB, and a character may take three bytes. */
const PART_CHARACTERS = 600_000;

/** What a scorer keeps: each item's features, and the bank's models. */
export class ScorerStore {
  readonly facts: Facts<ScorerFacts>;

  constructor(private readonly sql: SqlStorage) {
    this.facts = new Facts(sql);
  }

  record(item: number): Json<ItemRecord> | undefined {
    return this.sql.exec<{ json: string }>("SELECT json FROM records WHERE item = ?", item).toArray()[0]?.json;
  }

  records(first: number, limit: number): StoredRecord[] {
    const query = "SELECT item, json AS record FROM records WHERE item >= ? ORDER BY item LIMIT ?";
    return this.sql.exec<StoredRecord>(query, first, limit).toArray();
  }

  putRecord({ item, record }: StoredRecord): void {
    this.sql.exec("INSERT OR REPLACE INTO records VALUES (?, ?)", item, record);
  }

  has(name: keyof Texts): boolean {
    return this.sql.exec("SELECT 1 FROM texts WHERE name = ? LIMIT 1", name).toArray().length > 0;
  }

  /** As JSON, so "null" where there is none. */
  text<Name extends keyof Texts>(name: Name): Texts[Name] {
    const parts = this.sql.exec<{ text: string }>("SELECT text FROM texts WHERE name = ? ORDER BY part", name);
    return Array.from(parts, ({ text }) => text).join("") || "null";
  }

  setText<Name extends keyof Texts>(name: Name, text: Texts[Name] | null): void {
    this.sql.exec("DELETE FROM texts WHERE name = ?", name);
    for (let start = 0, part = 0; text && start < text.length; part++) {
      let end = start + PART_CHARACTERS;
      // A surrogate pair must stay whole.
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      this.sql.exec("INSERT INTO texts VALUES (?, ?, ?)", name, part, text.slice(start, (start = end)));
    }
  }

  /** Call it when a model has changed. Every prior is then made again. */
  restamp(): void {
    this.facts.set("stamp", this.has("uploaded") || this.has("learned") ? crypto.randomUUID() : null);
    this.facts.set("refreshFrom", 0);
  }

  /** Forgets all that was made from features. */
  clear(): void {
    this.sql.exec("DELETE FROM records; DELETE FROM texts;");
    this.facts.set("trainedOn", null);
    this.restamp();
  }
}
