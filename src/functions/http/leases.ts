import type { KeyInfo } from "../../formats/api/keys.ts";
import type { BankEntry } from "../directory.ts";

/** How long a copy of settings, keys or the item table may be used before it is asked for again. */
export const LEASE_MS = 500;
const MOST_HELD = 10_000;

/** Answers from the directory, kept in this isolate for the length of a lease. A miss is never kept. */
class Leases<Value> {
  private readonly held = new Map<string, { value: Value; until: number }>();

  async get(name: string, ask: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const now = Date.now();
    const lease = this.held.get(name);
    if (lease && now < lease.until) return lease.value;
    const value = await ask();
    if (this.held.size >= MOST_HELD) this.held.clear();
    if (value !== undefined) this.held.set(name, { value, until: now + LEASE_MS });
    return value;
  }

  clear(): void {
    this.held.clear();
  }
}

export const bankLeases = new Leases<BankEntry>();
export const keyLeases = new Leases<KeyInfo>();
