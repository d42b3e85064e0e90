import { clamp } from "../maths/clamp.ts";
import { scatter } from "../maths/random.ts";
import { CREDIT_TESTS } from "./tuning.ts";

const BEGUN = -1;
const ENDED = -2;

/**
 * A shard's account of how often items appear in tests. Each serve books an item for the next 1/cap tests, so after t
 * tests it has appeared at most ⌈cap·t⌉ times. Nothing is counted while a bank has no cap.
 */
export class Exposure {
  /** By item, the test count that it is booked until; and the two test counts, under negative keys. */
  private readonly numbers: Map<number, number>;
  private readonly changed = new Set<number>();
  private begun: number;

  /** Restores an account from the latest value of each key that `takeChanges` gave. */
  constructor(saved: Iterable<readonly [key: number, value: number]> = []) {
    this.numbers = new Map(saved);
    this.begun = this.numbers.get(BEGUN) ?? 0;
  }

  beginTest(): void {
    this.set(BEGUN, ++this.begun);
  }

  endTest(): void {
    this.set(ENDED, (this.numbers.get(ENDED) ?? 0) + 1);
  }

  /** Whether an item can be served now, with `spare` serves left over for other tests. */
  allows(item: number, cap: number, spare: number): boolean {
    return (this.numbers.get(item) ?? 0) + spare / cap < this.begun - 1e-9;
  }

  /**
   * From 1 for an idle item down to 0 for one at its cap. Scaling information by this keeps an item in demand for the
   * learners who gain most from it, instead of whoever asks first.
   */
  availability(item: number): number {
    const credit = this.begun - (this.numbers.get(item) ?? 0);
    return Math.sqrt(clamp(credit / Math.min(this.begun, CREDIT_TESTS), 0, 1));
  }

  serve(item: number, cap: number): void {
    // First bookings are staggered. Otherwise all items would fall due together, and one test would get the best.
    const booked = this.numbers.get(item) ?? scatter(item) / cap;
    this.set(item, Math.max(booked, (this.numbers.get(ENDED) ?? 0) - CREDIT_TESTS) + 1 / cap);
  }

  /** What has changed since the last call, for the caller to store. */
  takeChanges(): [key: number, value: number][] {
    const changes = [...this.changed].map((key): [number, number] => [key, this.numbers.get(key)!]);
    this.changed.clear();
    return changes;
  }

  private set(key: number, value: number): void {
    this.numbers.set(key, value);
    this.changed.add(key);
  }
}
