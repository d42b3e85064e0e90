import type { Learner } from "../calibration/learner.ts";
import { awaits } from "../selection/session.ts";
import { History } from "./history.ts";
import { StoredLearner, type Test } from "./stored-learner.ts";

/** The serial number of a learner who is not stored. The others start at 1. */
export const TRANSIENT = 0;

/** A host's learners and their tests. A learner holds their latest test, and the host keeps the earlier ones. */
export abstract class Learners {
  abstract find(id: string): StoredLearner | undefined;
  abstract create(id: string, beliefs: Learner): StoredLearner;
  /** Notes that a learner has changed, and must be saved. */
  abstract touch(learner: StoredLearner): StoredLearner;
  abstract bySerial(serials: Iterable<number>): Map<number, StoredLearner>;
  /** Whether a learner of this id was erased with a response that had this key. */
  abstract hadErased(id: string, key: number): boolean;

  /** In order of name. */
  protected abstract earlierTestNames(serial: number): string[];
  protected abstract earlierTest(serial: number, name: string | undefined): Test | undefined;
  protected abstract unfinishedTests(serial: number): Test[];
  protected abstract putEarlierTest(serial: number, test: Test): void;
  protected abstract deleteEarlierTest(serial: number, name: string): void;

  /** A learner for one request, of whom nothing is stored. */
  transient(id: string, beliefs: Learner): StoredLearner {
    return new StoredLearner(TRANSIENT, id, beliefs, new History(), false);
  }

  testNames({ serial, test }: StoredLearner): string[] {
    return [...this.earlierTestNames(serial), ...(test ? [test.name] : [])];
  }

  test(learner: StoredLearner, name = learner.test?.name): Test | undefined {
    return name === learner.test?.name ? learner.test : this.earlierTest(learner.serial, name);
  }

  /** Keeps a change to one of a learner's tests. */
  saveTest(learner: StoredLearner, test: Test): void {
    if (test === learner.test) this.touch(learner);
    else this.putEarlierTest(learner.serial, test);
  }

  /** The test that an answer with no `session` belongs to: the latest. If only another awaits it, that one is resumed. */
  testAwaiting(learner: StoredLearner, item: number): Test | undefined {
    if (!learner.test || awaits(learner.test, item)) return learner.test;
    const other = this.unfinishedTests(learner.serial).find((test) => awaits(test, item));
    if (other) this.resumeTest(learner, other);
    return learner.test;
  }

  /** Makes a test the learner's latest. */
  resumeTest(learner: StoredLearner, test: Test): void {
    const previous = learner.test;
    if (previous === test) return;
    this.touch(learner).test = test;
    this.deleteEarlierTest(learner.serial, test.name);
    if (previous) this.saveTest(learner, previous);
  }
}
