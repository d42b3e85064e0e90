import { DurableObject } from "cloudflare:workers";
import type { Act, ActPage, KeyInfo } from "../api/admin.ts";
import type { Changes } from "../api/stream.ts";
import type { Env } from "./env.ts";
import { addCounts, type Counts } from "./http/metrics.ts";
import { log } from "./log.ts";
import { ChangeFeed } from "./change-feed.ts";
import { bankOf } from "./objects.ts";
import { randomSecret } from "./random-secret.ts";
import { armAlarm, migrate } from "./storage.ts";

/** What the edge must know of a bank to route and authorise a request. */
export type BankEntry = {
  name: string;
  uid: string;
  shards: number;
  origins: string[];
  /** Signs the bank's learner tokens. */
  secret: string;
};

/** A key and its bank, as they stood at one moment, so that a deleted bank's key is never paired with its namesake. */
export interface Grant {
  key?: KeyInfo;
  bank?: BankEntry;
}

const MIGRATIONS = [
  `CREATE TABLE banks (name TEXT PRIMARY KEY, uid TEXT NOT NULL, shards INTEGER NOT NULL, origins TEXT NOT NULL,
     secret TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE keys (hash TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, bank TEXT NOT NULL, scope TEXT NOT NULL,
     created_at TEXT NOT NULL) WITHOUT ROWID;`,
  `CREATE TABLE restores (uid TEXT PRIMARY KEY, shards INTEGER NOT NULL, ends_at INTEGER NOT NULL) WITHOUT ROWID;
   CREATE TABLE acts (number INTEGER PRIMARY KEY, json TEXT NOT NULL);`,
];
/** A restore that sends nothing for this long has been given up. */
const RESTORE_IDLE_MS = 600_000;
const MOST_ACTS = 100_000;
const KEY_FIELDS = "id, bank, scope, created_at";

/**
 * The one object that knows every bank's name and every key's hash. The edge leases its answers. It also keeps what is
 * the whole deployment's: restores under way, the metrics' totals, and the record of administrative acts.
 */
export class Directory extends DurableObject<Env> {
  private readonly sql = this.ctx.storage.sql;
  private readonly changeFeed = new ChangeFeed(() => this.banks().map(({ uid }) => uid));

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  bank(name: string): BankEntry | undefined {
    const [row] = this.sql.exec<Omit<BankEntry, "origins"> & { origins: string }>(
      "SELECT * FROM banks WHERE name = ?",
      name,
    );
    return row && { ...row, origins: JSON.parse(row.origins) as string[] };
  }

  banks(): Pick<BankEntry, "name" | "uid" | "shards">[] {
    return this.sql
      .exec<Pick<BankEntry, "name" | "uid" | "shards">>("SELECT name, uid, shards FROM banks ORDER BY name")
      .toArray();
  }

  /** The bank of this name, entered now if it is new. */
  enterBank(name: string, shards: number, uid: string = crypto.randomUUID()): BankEntry {
    const secret = randomSecret();
    this.sql.exec("INSERT OR IGNORE INTO banks VALUES (?, ?, ?, '[]', ?)", name, uid, shards, secret);
    const bank = this.bank(name)!;
    if (bank.uid === uid) this.endRestore(uid);
    return bank;
  }

  updateBank(uid: string, shards: number, origins: string[]): void {
    this.sql.exec("UPDATE banks SET shards = ?, origins = ? WHERE uid = ?", shards, JSON.stringify(origins), uid);
  }

  /** Forgets a bank and its keys, so that they cannot open a later bank of the same name. */
  removeBank({ name, uid }: BankEntry): void {
    if (this.bank(name)?.uid !== uid) return;
    this.sql.exec("DELETE FROM banks WHERE name = ?", name);
    this.sql.exec("DELETE FROM keys WHERE bank = ?", name);
    this.changeFeed.removed(uid);
  }

  bankChanged(uid: string): void {
    this.changeFeed.changed(uid);
  }

  async changes(cursor: string, waitMs: number): Promise<Changes> {
    const { kv } = this.ctx.storage;
    if (!kv.get("server")) kv.put("server", crypto.randomUUID());
    const server = `${kv.get<string>("server")}${this.env.ITEMWISE_PLACE ?? ""}`;
    return { server, ...(await this.changeFeed.changes(cursor, waitMs)) };
  }

  grant(by: "hash" | "id", value: string): Grant {
    const [key] = this.sql.exec<KeyInfo>(`SELECT ${KEY_FIELDS} FROM keys WHERE ${by} = ?`, value).toArray();
    return { key, bank: key && this.bank(key.bank) };
  }

  keys(): KeyInfo[] {
    return this.sql.exec<KeyInfo>(`SELECT ${KEY_FIELDS} FROM keys ORDER BY created_at`).toArray();
  }

  addKey(hash: string, { id, bank, scope, created_at }: KeyInfo): void {
    this.sql.exec("INSERT INTO keys VALUES (?, ?, ?, ?, ?)", hash, id, bank, scope, created_at);
  }

  revokeKey(id: string): void {
    this.sql.exec("DELETE FROM keys WHERE id = ?", id);
  }

  /** Call it before anything is stored under the uid, so that it is deleted if the restore is never finished. */
  async beginRestore(uid: string, shards: number): Promise<void> {
    const endsAt = Date.now() + RESTORE_IDLE_MS;
    this.sql.exec("INSERT INTO restores VALUES (?, ?, ?)", uid, shards, endsAt);
    await armAlarm(this.ctx.storage, endsAt);
  }

  /** Gives a restore more time. Gives its number of shards, or undefined if it is not under way. */
  prolongRestore(uid: string): number | undefined {
    const query = "UPDATE restores SET ends_at = ? WHERE uid = ? AND ends_at > ? RETURNING shards";
    return this.sql.exec<{ shards: number }>(query, Date.now() + RESTORE_IDLE_MS, uid, Date.now()).toArray()[0]?.shards;
  }

  endRestore(uid: string): void {
    this.sql.exec("DELETE FROM restores WHERE uid = ?", uid);
  }

  /** Deletes what abandoned restores have loaded. */
  override async alarm(): Promise<void> {
    const query = "SELECT uid, shards FROM restores WHERE ends_at <= ?";
    for (const { uid, shards } of this.sql.exec<{ uid: string; shards: number }>(query, Date.now()).toArray()) {
      try {
        await bankOf(this.env, uid).destroy(shards);
        this.endRestore(uid);
        log({ event: "restore abandoned", restore: uid });
      } catch (error) {
        console.error(error);
      }
    }
    const { next } = this.sql.exec<{ next: number | null }>("SELECT min(ends_at) AS next FROM restores").one();
    if (next !== null) await this.ctx.storage.setAlarm(next > Date.now() ? next : Date.now() + RESTORE_IDLE_MS);
  }

  /** Adds an isolate's counts to the totals, and gives those. */
  count(counts: Counts): Counts {
    const { kv } = this.ctx.storage;
    const totals = addCounts(kv.get<Counts>("counts") ?? {}, counts);
    kv.put("counts", totals);
    return totals;
  }

  record(act: Act): void {
    this.sql.exec("INSERT INTO acts (json) VALUES (?)", JSON.stringify(act));
    this.sql.exec("DELETE FROM acts WHERE number <= last_insert_rowid() - ?", MOST_ACTS);
  }

  acts(before: number, limit: number): ActPage {
    const query = "SELECT * FROM acts WHERE number < ? ORDER BY number DESC LIMIT ?";
    const rows = this.sql.exec<{ number: number; json: string }>(query, before, limit + 1).toArray();
    return {
      acts: rows.slice(0, limit).map(({ json }) => JSON.parse(json) as Act),
      cursor: rows.length > limit ? String(rows[limit - 1].number) : null,
    };
  }
}
