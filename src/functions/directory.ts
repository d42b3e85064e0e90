import { DurableObject } from "cloudflare:workers";
import type { KeyInfo } from "../api/keys.ts";
import type { News } from "../api/stream.ts";
import type { Env } from "./env.ts";
import { Noticeboard } from "./noticeboard.ts";
import { randomSecret } from "./random-secret.ts";
import { migrate } from "./storage/migrate.ts";

/** What the edge must know of a bank to route and authorise a request. */
export type BankEntry = {
  name: string;
  uid: string;
  shards: number;
  origins: string[];
  /** Signs the bank's learner tokens. */
  secret: string;
};

const MIGRATIONS = [
  `CREATE TABLE banks (name TEXT PRIMARY KEY, uid TEXT NOT NULL, shards INTEGER NOT NULL, origins TEXT NOT NULL,
     secret TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE keys (hash TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, bank TEXT NOT NULL, scope TEXT NOT NULL,
     created_at TEXT NOT NULL) WITHOUT ROWID;`,
];
const KEY_FIELDS = "id, bank, scope, created_at";

/** The one object that knows every bank's name and every key's hash. The edge leases its answers. */
export class Directory extends DurableObject<Env> {
  private readonly sql = this.ctx.storage.sql;
  private readonly noticeboard = new Noticeboard(() => this.banks().map(({ uid }) => uid));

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
    return this.bank(name)!;
  }

  updateBank(uid: string, shards: number, origins: string[]): void {
    this.sql.exec("UPDATE banks SET shards = ?, origins = ? WHERE uid = ?", shards, JSON.stringify(origins), uid);
  }

  /** Forgets a bank and its keys, so that they cannot open a later bank of the same name. */
  removeBank({ name, uid }: BankEntry): void {
    if (this.bank(name)?.uid !== uid) return;
    this.sql.exec("DELETE FROM banks WHERE name = ?", name);
    this.sql.exec("DELETE FROM keys WHERE bank = ?", name);
    this.noticeboard.removed(uid);
  }

  stirred(uid: string): void {
    this.noticeboard.stirred(uid);
  }

  async news(cursor: string, waitMs: number): Promise<News> {
    const { kv } = this.ctx.storage;
    if (!kv.get("server")) kv.put("server", crypto.randomUUID());
    const server = `${kv.get<string>("server")}${this.env.ITEMWISE_PLACE ?? ""}`;
    return { server, ...(await this.noticeboard.news(cursor, waitMs)) };
  }

  key(hash: string): KeyInfo | undefined {
    return this.sql.exec<KeyInfo>(`SELECT ${KEY_FIELDS} FROM keys WHERE hash = ?`, hash).toArray()[0];
  }

  keys(): KeyInfo[] {
    return this.sql.exec<KeyInfo>(`SELECT ${KEY_FIELDS} FROM keys ORDER BY created_at`).toArray();
  }

  addKey(hash: string, { id, bank, scope, created_at }: KeyInfo): void {
    this.sql.exec("INSERT INTO keys VALUES (?, ?, ?, ?, ?)", hash, id, bank, scope, created_at);
  }

  revokeKey(id: string): boolean {
    return this.sql.exec("DELETE FROM keys WHERE id = ?", id).rowsWritten > 0;
  }
}
