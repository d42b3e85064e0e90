import { learningOfFormat1, statesOfFormat1 } from "../../calibration/codec/format-1.ts";
import { FACTS_TABLE, type Migration } from "../storage.ts";
import { COLD_START_TABLES } from "./cold-start/jobs.ts";

export const BANK_MIGRATIONS: Migration[] = [
  `${FACTS_TABLE}${COLD_START_TABLES}
   CREATE TABLE items (item INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, listing TEXT NOT NULL, content TEXT NOT NULL);
   CREATE TABLE traces (item INTEGER PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE answer_keys (item INTEGER, revision INTEGER, json TEXT NOT NULL, PRIMARY KEY (item, revision)) WITHOUT ROWID;
   CREATE TABLE topics (topic INTEGER PRIMARY KEY, name TEXT NOT NULL);
   CREATE TABLE state_pages (page INTEGER PRIMARY KEY, states BLOB NOT NULL);`,
  // Listings gain `keyFault`.
  `UPDATE items SET listing = json_set(listing, '$.keyFault', fault)
   FROM (
     SELECT items.item AS faulty, CASE
       WHEN json_array_length(keys.json, '$.right') > 0 THEN NULL
       WHEN coalesce(json_array_length(keys.json, '$.accepted'), 0) = 0 THEN 'missing'
       WHEN json_array_length(keys.json, '$.options') > 0 THEN 'stray'
     END AS fault
     FROM items LEFT JOIN answer_keys AS keys ON keys.item = items.item AND keys.revision = listing ->> 'revision'
     WHERE listing ->> 'submitted'
   )
   WHERE item = faulty AND fault IS NOT NULL;`,
  `CREATE TABLE derived_listings (page INTEGER PRIMARY KEY, ids TEXT NOT NULL, shapes TEXT NOT NULL, priors TEXT NOT NULL);
   CREATE TRIGGER item_changed AFTER UPDATE OF id, listing ON items WHEN old.id != new.id OR old.listing != new.listing
     BEGIN DELETE FROM derived_listings WHERE page = old.item / 1000; END;
   CREATE TRIGGER item_removed AFTER DELETE ON items
     BEGIN DELETE FROM derived_listings WHERE page = old.item / 1000; END;`,
  "CREATE TABLE derived_rows (page INTEGER PRIMARY KEY, rows BLOB NOT NULL)",
  // States and hyperparameters take format 2's layout, and a refit falls due.
  (sql) => {
    for (const { page } of sql.exec<{ page: number }>("SELECT page FROM state_pages").toArray()) {
      const { states } = sql.exec<{ states: ArrayBuffer }>("SELECT states FROM state_pages WHERE page = ?", page).one();
      sql.exec("UPDATE state_pages SET states = ? WHERE page = ?", statesOfFormat1(new Float64Array(states)), page);
    }
    const [learning] = sql.exec<{ json: string }>("SELECT json FROM facts WHERE name = 'learning'").toArray();
    if (!learning) return;
    const upgraded = learningOfFormat1(JSON.parse(learning.json) as Parameters<typeof learningOfFormat1>[0]);
    sql.exec("UPDATE facts SET json = ? WHERE name = 'learning'", JSON.stringify(upgraded));
    sql.exec(`INSERT INTO facts VALUES ('refitted', '{"refitted": 0, "edited": true, "rough": false}')`);
  },
  `CREATE TABLE removed_items (item INTEGER PRIMARY KEY);
   CREATE TABLE imports (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
   CREATE TABLE imported_items (import TEXT, item INTEGER, before TEXT NOT NULL, after TEXT NOT NULL,
     PRIMARY KEY (import, item));
   CREATE INDEX imported_items_by_item ON imported_items (item);`,
];
