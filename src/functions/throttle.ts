import { Cache } from "./cache.ts";

/** Allows each name a burst of events, and then one at each interval: the generic cell rate algorithm. */
export class Throttle {
  /** When each name will have its whole burst again. */
  private readonly restedAt = new Cache<string, number>((_, name) => 2 * name.length);

  constructor(
    private readonly burst: number,
    private readonly intervalMs: number,
  ) {}

  /** Whole seconds until the next event is allowed, or 0 if it is now. */
  wait(name: string): number {
    const ms = (this.restedAt.get(name) ?? 0) - Date.now() - (this.burst - 1) * this.intervalMs;
    return Math.max(0, Math.ceil(ms / 1000));
  }

  count(name: string): void {
    Cache.makeRoom();
    this.restedAt.set(name, Math.max(Date.now(), this.restedAt.get(name) ?? 0) + this.intervalMs);
  }
}
