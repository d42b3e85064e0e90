import type { Belief } from "../../maths/gaussian.ts";
import type { Answer } from "./world.ts";

/** Something that estimates difficulty from responses. An estimate that has no sd gives NaN for it. */
export interface Estimator {
  record(learner: number, item: number, answer: Answer, at: number): void;
  difficulty(item: number): Belief;
}

/** An estimator that also chooses the items. Learners visit it one at a time. */
export interface Engine extends Estimator {
  beginVisit(learner: number): void;
  /** The next item, or undefined to end the visit. */
  next(learner: number, at: number): number | undefined;
  /** The ability of the learner who is visiting. */
  ability(learner: number): Belief;
  /** Brings the estimates up to date with every response. */
  settle(): void;
}
