import type { Hyperparameters } from "../calibration/hyperparameters.ts";
import type { Belief } from "../maths/gaussian.ts";
import type { Learner } from "../calibration/learner.ts";
import type { Random } from "../maths/random.ts";
import type { Settings } from "../records/settings.ts";
import type { Exposure } from "./exposure.ts";
import type { Pool } from "./pool.ts";
import type { Session } from "./session.ts";
import type { DoneReason } from "./stopping.ts";

/** Selection looks at no more than this many of a learner's latest items. */
export const RECENT_LIMIT = 50;

/** The settings that selection reads. The keys of `quotas` are topic numbers. */
export type SelectionSettings = Pick<
  Settings,
  | "mode"
  | "policy"
  | "mastery"
  | "target_success"
  | "stop"
  | "max_exposure"
  | "quotas"
  | "max_new_share"
  | "score_prior"
>;

export interface SelectionRequest {
  count: number;
  /** Choose among these alone, whether or not they are otherwise servable. */
  candidates?: readonly number[];
  exclude?: ReadonlySet<number>;
  /** Choose among items that have any of these topics. */
  topics?: readonly number[];
  risk?: "low" | "high";
  weakTopics?: boolean;
}

/** All that a selection depends on. */
export interface SelectionContext {
  pool: Pool;
  settings: SelectionSettings;
  values: Hyperparameters;
  learner: Learner;
  /** The learner's memory of an item. Practice asks this of every item that it weighs. */
  memoryOf: (item: number) => Float64Array;
  /** The items that the learner answered last, oldest first. */
  recent: readonly number[];
  /** The test under way. Practice has none. */
  session?: Session;
  exposure: Exposure;
  request: SelectionRequest;
  random: Random;
  /** Epoch milliseconds. */
  now: number;
}

export interface Choice {
  item: number;
  /** Whether it was picked in order to measure it. */
  explore: boolean;
  /** How far below the target even the easiest item that was weighed lay. */
  shortfall?: number;
}

export interface ServedItem extends Choice {
  pCorrect: number;
  timeMs?: number;
}

export interface Selection {
  items: ServedItem[];
  ability: Belief;
  done: boolean;
  reason?: DoneReason;
  /** Epoch ms, once every topic is mastered. */
  nextReviewAt?: number;
}
