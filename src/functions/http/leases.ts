import type { KeyInfo } from "../../api/keys.ts";
import type { BankEntry } from "../directory.ts";

/** How long a copy of settings, keys or the item table may be used before it is asked for again. */
export const LEASE_MS = 500;
const MOST_HELD = 10_000;

/**
 * Answers from the directory, kept in this isolate for the length of a lease. A miss is never kept. Late in a lease one
 * request renews it while the others go on, or else all that arrive during the round trip would crowd the one directory.
 */
class Leases<Value> {
  private held = new Map<string, { value: Value; renewAt: number; until: number }>();

  async get(name: string, ask: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const now = Date.now();
    const { held } = this;
    const lease = held.get(name);
    if (lease && now < lease.renewAt) return lease.value;
    if (lease) lease.renewAt = lease.until;
    const value = await ask();
    if (held.size >= MOST_HELD) held.clear();
    if (value === undefined) held.delete(name);
    else held.set(name, { value, renewAt: now + LEASE_MS / 2, until: now + LEASE_MS });
    return value;
  }

  /** Answers that are on their way are not kept either. */
  clear(): void {
    this.held = new Map();
  }
}

export const bankLeases = new Leases<BankEntry>();
export const keyLeases = new Leases<KeyInfo>();
