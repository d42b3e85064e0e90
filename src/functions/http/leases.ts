import { Cache, jsonBytes } from "../cache.ts";
import type { Grant } from "../directory.ts";
import type { Env } from "../env.ts";
import { directoryOf } from "../objects.ts";

/** How long an answer of the directory is relied on. */
export const LEASE_MS = 500;
/** The same, for a call that goes to a shard, which refuses a revoked key or a deleted bank by itself. */
export const HOLD_MS = 600_000;

type Held = { grant: Grant; askedAt: number; renewing?: true };

const newLeases = (): Cache<string, Held> => new Cache<string, Held>(jsonBytes);
let leases = newLeases();

/** Call it after changing the directory. Answers that are on their way are not kept either. */
export function endLeases(): void {
  leases = newLeases();
}

/** One request's questions to the directory, answered from this isolate's memory where that is recent enough. */
export class Lookups {
  /** Whether any answer was older than a lease. */
  stale = false;

  constructor(
    readonly env: Env,
    private readonly longestMs = LEASE_MS,
  ) {}

  bank(name: string): Promise<Grant> {
    return this.get(`bank ${name}`, async () => ({ bank: await directoryOf(this.env).bank(name) }));
  }

  /** `hash` is called only if the directory must be asked. */
  key(key: string, hash: (key: string) => Promise<string>): Promise<Grant> {
    return this.get(`key ${key}`, async () => directoryOf(this.env).grant("hash", await hash(key)));
  }

  keyWithId(id: string): Promise<Grant> {
    return this.get(`id ${id}`, () => directoryOf(this.env).grant("id", id));
  }

  /**
   * A miss is never kept. Late in a lease one request renews it while the others go on, or else all that arrive during
   * the round trip would crowd the one directory.
   */
  private async get(name: string, ask: () => Promise<Grant>): Promise<Grant> {
    const [now, cache] = [Date.now(), leases];
    const held = cache.get(name);
    if (held && now - held.askedAt < this.longestMs / (held.renewing ? 1 : 2)) {
      this.stale ||= now - held.askedAt >= LEASE_MS;
      return held.grant;
    }
    if (held) held.renewing = true;
    const grant = await ask();
    Cache.makeRoom();
    if (grant.bank) cache.set(name, { grant, askedAt: now });
    else cache.delete(name);
    return grant;
  }
}
