/** The API Worker, counting what Cloudflare bills for: rows, calls to objects, and bytes in shards. `GET /meter` reads the counts. */
import api, { Bank as PlainBank, Shard as PlainShard } from "../../../src/functions/api.ts";
import type { Env } from "../../../src/functions/env.ts";

export * from "../../../src/functions/api.ts";

const meter = { rowsWritten: 0, rowsRead: 0, objectCalls: 0, bytes: 0 };
const cursors: { rowsWritten: number; rowsRead: number }[] = [];
const wrapped = new WeakSet<object>();

/** Wraps a method of all objects like this one, once. */
function watch(example: object, method: string, after: (result: never) => void): void {
  const prototype = Object.getPrototypeOf(example) as Record<string, (...args: unknown[]) => never>;
  if (wrapped.has(prototype)) return;
  wrapped.add(prototype);
  const original = prototype[method];
  prototype[method] = function (...args) {
    const result = original.apply(this, args);
    after(result);
    return result;
  };
}

function tally(): void {
  for (const cursor of cursors.splice(0)) {
    meter.rowsWritten += cursor.rowsWritten;
    meter.rowsRead += cursor.rowsRead;
  }
}

export class Bank extends PlainBank {
  constructor(ctx: DurableObjectState, env: Env) {
    // A cursor's counts are final once it has been read, which the code that made it does before it next waits.
    watch(ctx.storage.sql, "exec", (cursor) => cursors.push(cursor) === 1 && queueMicrotask(tally));
    // Each call to an object takes a stub of its own.
    watch(env.BANKS, "getByName", () => meter.objectCalls++);
    super(ctx, env);
  }
}

export class Shard extends PlainShard {
  private bytes = 0;

  override status(...values: Parameters<PlainShard["status"]>): ReturnType<PlainShard["status"]> {
    meter.bytes += -this.bytes + (this.bytes = this.ctx.storage.sql.databaseSize);
    return super.status(...values);
  }
}

export default {
  fetch(request: Request, env: Env, ctx: ExecutionContext): Response | Promise<Response> {
    return request.url.endsWith("/meter") ? Response.json(meter) : api.fetch(request, env, ctx);
  },
};
