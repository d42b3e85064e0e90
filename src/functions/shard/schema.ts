import { FACTS_TABLE } from "../storage/facts.ts";
import type { Migration } from "../storage/migrate.ts";

export const SHARD_MIGRATIONS: Migration[] = [
  `${FACTS_TABLE}
   CREATE TABLE log (last INTEGER PRIMARY KEY, evidence BLOB NOT NULL, owners BLOB NOT NULL, records TEXT NOT NULL);
   CREATE TABLE learners (serial INTEGER PRIMARY KEY, id TEXT UNIQUE, state BLOB, test TEXT);
   CREATE TABLE history (serial INTEGER, bucket INTEGER, part INTEGER, entries BLOB NOT NULL,
     PRIMARY KEY (serial, bucket, part)) WITHOUT ROWID;
   CREATE TABLE tests (serial INTEGER, name TEXT, json TEXT NOT NULL, PRIMARY KEY (serial, name)) WITHOUT ROWID;
   CREATE TABLE erased_keys (key INTEGER PRIMARY KEY);
   CREATE TABLE exposure (key INTEGER PRIMARY KEY, value REAL NOT NULL);`,
  `CREATE TABLE erased_ids (hash INTEGER PRIMARY KEY, at INTEGER NOT NULL);
   CREATE TABLE late_erasures (number INTEGER PRIMARY KEY, erasure TEXT NOT NULL, removed TEXT NOT NULL);`,
  `CREATE TABLE derived_transcripts (serial INTEGER, part INTEGER, about TEXT, entries BLOB NOT NULL,
     PRIMARY KEY (serial, part)) WITHOUT ROWID;
   CREATE TABLE derived_transcribed (through INTEGER NOT NULL, newest_item INTEGER NOT NULL);`,
];
