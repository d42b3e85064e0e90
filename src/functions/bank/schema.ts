import { FACTS_TABLE } from "../storage/facts.ts";
import type { Migration } from "../storage/migrate.ts";
import { COLD_START_TABLES } from "./cold-start/tables.ts";

export const BANK_MIGRATIONS: Migration[] = [
  `${FACTS_TABLE}${COLD_START_TABLES}
   CREATE TABLE items (item INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, listing TEXT NOT NULL, content TEXT NOT NULL);
   CREATE TABLE traces (item INTEGER PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE answer_keys (item INTEGER, revision INTEGER, json TEXT NOT NULL, PRIMARY KEY (item, revision)) WITHOUT ROWID;
   CREATE TABLE topics (topic INTEGER PRIMARY KEY, name TEXT NOT NULL);
   CREATE TABLE state_pages (page INTEGER PRIMARY KEY, states BLOB NOT NULL);`,
];
