// The API Worker as a later version of it might be, with a switch for faults that local workerd never has by itself.
import app, { Bank as RealBank, Shard as RealShard } from "../../src/functions/api.ts";
import { BANK_MIGRATIONS } from "../../src/functions/bank/schema.ts";
import { SHARD_MIGRATIONS } from "../../src/functions/shard/schema.ts";

export { Directory, Scorer, Webhook } from "../../src/functions/api.ts";

// Neither step can run twice, and the second shows in what the API returns.
SHARD_MIGRATIONS.push("ALTER TABLE tests RENAME TO was_tests; CREATE TABLE later (id INTEGER PRIMARY KEY);", (sql) => {
  sql.exec("ALTER TABLE was_tests RENAME TO tests");
  sql.exec('UPDATE log SET records = replace(records, \'"id":"\', \'"id":"+\')');
});
BANK_MIGRATIONS.push(
  "CREATE TABLE later (id INTEGER PRIMARY KEY); UPDATE items SET content = json_set(content, '$.stem', (content ->> 'stem') || '+')",
);

let fault = "";
/** How many calls the present fault has refused. */
let refusals = 0;

/** As Cloudflare documents it. */
function refuseIfOverloaded(who: string) {
  if (fault !== `${who} overloaded`) return;
  refusals++;
  throw Object.assign(new Error("Durable Object is overloaded. Too many requests queued."), { overloaded: true });
}

export class Shard extends RealShard {
  override async respond(...values: Parameters<RealShard["respond"]>) {
    const first = this.ctx.id.name!.endsWith("/0");
    if (first) refuseIfOverloaded("shard");
    const verdicts = await super.respond(...values);
    if (first && fault === "shard reset after writing") await this.ctx.storage.sync();
    if (first && fault.startsWith("shard reset")) this.ctx.abort("Reset by the test");
    return verdicts;
  }
}

export class Bank extends RealBank {
  override register(...values: Parameters<RealBank["register"]>) {
    refuseIfOverloaded("bank");
    return super.register(...values);
  }

  override notify(...values: Parameters<RealBank["notify"]>) {
    refuseIfOverloaded("bank");
    return super.notify(...values);
  }
}

app.put("/fault", async (context) => {
  fault = await context.req.text();
  refusals = 0;
  return context.body(null, 204);
});

app.get("/refusals", (context) => context.json(refusals));

export default app;
