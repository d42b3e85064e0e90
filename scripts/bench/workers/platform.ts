/**
 * Runs the built API Worker under a model of what Cloudflare does and local workerd does not. Each copy of the bundle
 * stands for an isolate. Calls between objects take time, are limited in depth, and are counted with the rows that they
 * read and write. `POST /platform` takes `Orders` and gives the `Meter`.
 */
import { DurableObject } from "cloudflare:workers";
import { DEPTH_LIMIT, ISOLATE_HEADER, newMeter, type Orders } from "../support/platform-orders.ts";

const CLASSES = {
  DIRECTORY: "Directory",
  BANKS: "Bank",
  SHARDS: "Shard",
  SCORERS: "Scorer",
  WEBHOOKS: "Webhook",
} as const;

type ClassName = (typeof CLASSES)[keyof typeof CLASSES];
type Methods = Record<string, ((...values: unknown[]) => unknown) | undefined>;
type Bindings = Record<keyof typeof CLASSES, DurableObjectNamespace>;
type Isolate = Record<ClassName, new (ctx: DurableObjectState, env: object) => Methods> & {
  default: { fetch(request: Request, env: object, ctx: ExecutionContext): Promise<Response> };
};
type Hosted = { call(depth: number, method: string, values: unknown[]): Promise<unknown> };

const conditions = { tripMs: 0, hopMs: 0, aheadMs: 0 };
let meter = newMeter();
const realNow = Date.now;
Date.now = () => realNow() + conditions.aheadMs;

/** Bindings whose calls are made at one more than the caller's depth. */
function modelled(env: Bindings, from: "edge" | ClassName, depthNow: () => number): object {
  const namespaces = Object.entries(CLASSES).map(([binding, className]) => {
    const getByName = (name: string, options?: DurableObjectNamespaceGetDurableObjectOptions): object => {
      const call = async (method: string, values: unknown[]): Promise<unknown> => {
        const [depth, label] = [depthNow() + 1, `${from} ${className}.${method}`];
        meter.calls[label] = (meter.calls[label] ?? 0) + 1;
        meter.locations[options?.locationHint ?? "none"] = true;
        if (depth > meter.depth) [meter.depth, meter.deepest] = [depth, label];
        if (depth > DEPTH_LIMIT) throw new Error("Subrequest depth limit exceeded.");
        const ms = from === "edge" ? conditions.tripMs : conditions.hopMs;
        if (ms > 0) await scheduler.wait(ms);
        return (env[binding as keyof Bindings].getByName(name) as unknown as Hosted).call(depth, method, values);
      };
      return new Proxy(
        {},
        {
          get: (_, method: string) => (method === "then" ? undefined : (...values: unknown[]) => call(method, values)),
        },
      );
    };
    return [binding, { getByName }];
  });
  return { ...env, ...Object.fromEntries(namespaces) };
}

/** A cursor's counts are final once it has been read, which the code that made it does before it next waits. */
function countRows(sql: SqlStorage): void {
  const exec = sql.exec.bind(sql);
  sql.exec = ((...values) => {
    const cursor = exec(...values);
    queueMicrotask(() => {
      meter.rowsRead += cursor.rowsRead;
      meter.rowsWritten += cursor.rowsWritten;
    });
    return cursor;
  }) as SqlStorage["exec"];
}

function hostOf(className: ClassName, isolates: Isolate[]): unknown {
  return class extends DurableObject<Bindings> {
    /** Whatever an object does counts as part of the latest call to it. */
    private depth = 0;
    private readonly object: Methods;

    constructor(ctx: DurableObjectState, env: Bindings) {
      super(ctx, env);
      countRows(ctx.storage.sql);
      meter.wakes[className] = (meter.wakes[className] ?? 0) + 1;
      const place = className === "Shard" ? Number(ctx.id.name!.split("/")[1]) : 0;
      this.object = new isolates[place % isolates.length][className](
        ctx,
        modelled(env, className, () => this.depth),
      );
    }

    async call(depth: number, method: string, values: unknown[]): Promise<unknown> {
      this.depth = depth;
      const result = await this.object[method]!(...values);
      if (className === "Shard" && method === "status")
        meter.bytes[this.ctx.id.name!] = this.ctx.storage.sql.databaseSize;
      return result;
    }

    override async alarm(): Promise<void> {
      this.depth = 1;
      await this.object.alarm?.();
    }
  };
}

async function obey({ reset, ringDirectory, ...given }: Orders, env: Bindings): Promise<Response> {
  Object.assign(conditions, given);
  if (ringDirectory) await (env.DIRECTORY.getByName("directory") as unknown as Hosted).call(1, "alarm", []);
  const reply = Response.json(meter);
  if (reset) meter = newMeter();
  return reply;
}

/** The exports of the Worker. */
export function model(isolates: Isolate[]): object {
  const fetch = async (request: Request, env: Bindings, ctx: ExecutionContext): Promise<Response> =>
    request.url.endsWith("/platform")
      ? obey(await request.json(), env)
      : isolates[Number(request.headers.get(ISOLATE_HEADER))].default.fetch(
          request,
          modelled(env, "edge", () => 1),
          ctx,
        );
  return { fetch, ...Object.fromEntries(Object.values(CLASSES).map((name) => [name, hostOf(name, isolates)])) };
}
