import type { Hyperparameters } from "../calibration/hyperparameters.ts";
import { isCurrentFormat, packLearner, unpackLearner, type Learner } from "../calibration/learner.ts";
import type { LearnerState } from "./engine.ts";
import { concatenate } from "../maths/vectors.ts";
import { LIMITS } from "../records/limits.ts";
import type { Session, SessionItem } from "../selection/session.ts";
import type { History } from "./history.ts";

/**
 * A session, with its name and the log's `entry` for each answer that was typed or chosen. The text stays in the log, as
 * a long test's answers would not fit in one row. Tests from format 1 hold the `answer` itself.
 */
export interface Test extends Session {
  name: string;
  items: (SessionItem & { entry?: number; answer?: string })[];
}

const HEADER = 5;

/** All that a host keeps of one learner. */
export class StoredLearner implements LearnerState {
  /** The items answered last, oldest first. */
  recent: number[] = [];
  /** Items served and not yet answered, each followed by the revision that was served. */
  private open: number[] = [];
  /** The latest test. Earlier ones have rows of their own. */
  test: Test | undefined;
  /** Set if its row is in an older format. */
  outdated = false;

  constructor(
    readonly serial: number,
    readonly id: string,
    readonly beliefs: Learner,
    readonly history: History,
    /** Whether it has a row yet. */
    public stored: boolean,
  ) {}

  static decode(
    serial: number,
    id: string,
    state: Float64Array,
    history: History,
    values: Hyperparameters,
  ): StoredLearner {
    let offset = HEADER;
    const take = (length: number): number[] => {
      const numbers: number[] = [];
      while (numbers.length < length) numbers.push(state[offset++]);
      return numbers;
    };
    const learner = new StoredLearner(
      serial,
      id,
      unpackLearner(state.subarray(offset, (offset += state[0])), values),
      history,
      true,
    );
    learner.outdated = !isCurrentFormat(state.subarray(HEADER));
    learner.recent = take(state[1]);
    learner.open = take(state[2]);
    history.count = state[3];
    history.buckets = state[4];
    history.tail = take(state.length - offset);
    return learner;
  }

  /** Five counts, then the beliefs, the recent items, the open items and the history's tail, or the `whole` history. */
  encode(whole = false): Float64Array {
    const { recent, open, history } = this;
    const packed = packLearner(this.beliefs);
    return concatenate([
      [packed.length, recent.length, open.length, history.count, whole ? 0 : history.buckets],
      packed,
      recent,
      open,
      whole ? history.inOrder() : history.tail,
    ]);
  }

  /** The revision in which an unanswered item was served. */
  servedRevision(item: number): number | undefined {
    const index = this.openIndex(item);
    return index < 0 ? undefined : this.open[index + 1];
  }

  serve(item: number, revision: number): void {
    this.close(item);
    if (this.open.push(item, revision) > 2 * LIMITS.count) this.open.splice(0, 2);
  }

  memoryOf(item: number): Float64Array {
    return this.history.memory(item);
  }

  /** Notes that an item no longer awaits an answer. */
  close(item: number): void {
    const index = this.openIndex(item);
    if (index >= 0) this.open.splice(index, 2);
  }

  private openIndex(item: number): number {
    for (let index = 0; index < this.open.length; index += 2) if (this.open[index] === item) return index;
    return -1;
  }
}
