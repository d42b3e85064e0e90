/**
 * The baseline: one Durable Object that only inserts responses under a primary key. No routing, keys or checks.
 * `/identity` keys them as Itemwise must; `/ordered` by an id that rises, which is the cheapest that an insert can be.
 */
import { DurableObject } from "cloudflare:workers";

interface Env {
  ROWS: DurableObjectNamespace<Rows>;
}

export class Rows extends DurableObject<Env> {
  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const columns = "learner TEXT, item TEXT, id TEXT, score REAL, time_ms REAL";
    ctx.storage.sql
      .exec(`CREATE TABLE IF NOT EXISTS identity (${columns}, PRIMARY KEY (learner, item, id)) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS ordered (${columns}, PRIMARY KEY (id)) WITHOUT ROWID`);
  }

  insert(table: "identity" | "ordered", json: string): number {
    const fields = ["learner", "item", "id", "score", "time_ms"].map((field) => `value ->> '${field}'`).join(", ");
    return this.ctx.storage.sql.exec(`INSERT OR IGNORE INTO ${table} SELECT ${fields} FROM json_each(?)`, json)
      .rowsWritten;
  }
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const table = request.url.endsWith("/ordered") ? "ordered" : "identity";
    return Response.json({ accepted: await env.ROWS.getByName("rows").insert(table, await request.text()) });
  },
};
