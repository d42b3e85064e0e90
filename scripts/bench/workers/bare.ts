/** The baseline: one Durable Object that only inserts responses under a primary key. No routing, keys or checks. */
import { DurableObject } from "cloudflare:workers";

interface Env {
  ROWS: DurableObjectNamespace<Rows>;
}

export class Rows extends DurableObject<Env> {
  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    ctx.storage.sql.exec(
      "CREATE TABLE IF NOT EXISTS responses (learner TEXT, item TEXT, id TEXT, score REAL, time_ms REAL, PRIMARY KEY (learner, item, id)) WITHOUT ROWID",
    );
  }

  insert(json: string): number {
    const fields = ["learner", "item", "id", "score", "time_ms"].map((field) => `value ->> '${field}'`).join(", ");
    return this.ctx.storage.sql.exec(`INSERT OR IGNORE INTO responses SELECT ${fields} FROM json_each(?)`, json)
      .rowsWritten;
  }
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    return Response.json({ accepted: await env.ROWS.getByName("rows").insert(await request.text()) });
  },
};
