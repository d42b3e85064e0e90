import { FACTS_TABLE, type Migration } from "../storage.ts";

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
  // Corrected keys are gone through again, as scores that format 1 had struck out may count.
  `CREATE TABLE versions (origin INTEGER PRIMARY KEY, owner INTEGER NOT NULL, void INTEGER NOT NULL, json TEXT NOT NULL);
   CREATE INDEX versions_by_owner ON versions (owner, void);
   CREATE TABLE imported (number INTEGER PRIMARY KEY, import TEXT NOT NULL, undone INTEGER NOT NULL,
     after INTEGER NOT NULL, last INTEGER NOT NULL, after_learner INTEGER NOT NULL, last_learner INTEGER NOT NULL);
   CREATE INDEX imported_by_entry ON imported (last);
   CREATE INDEX imported_by_learner ON imported (last_learner);
   INSERT INTO facts SELECT 'corrections', json_object('amendments', json ->> 'entries', 'withdrawn', 0)
     FROM facts WHERE name = 'regrading';
   UPDATE facts SET json = json_object('done', json('{}'), 'folded', json(json -> 'done')) WHERE name = 'regrading';`,
  `CREATE TABLE cohorts (serial INTEGER, cohort TEXT, PRIMARY KEY (serial, cohort)) WITHOUT ROWID;
   CREATE INDEX cohort_members ON cohorts (cohort, serial);`,
];
