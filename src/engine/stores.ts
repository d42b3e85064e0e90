import type { Exposure } from "../selection/exposure.ts";
import type { Corrections } from "./corrections.ts";
import type { Learners } from "./learners.ts";
import type { Log } from "./log.ts";
import type { Versions } from "./versions.ts";

/** Which classes each learner is in, by their serial number. */
export interface CohortStore {
  /** In order of name. */
  of(serial: number): string[];
  /** Adds a learner to a cohort, unless they are in too many already. */
  enrol(serial: number, cohort: string): void;
  replace(serial: number, cohorts: string[]): void;
}

/** All that a host keeps of its learners. A shard keeps it in SQLite, and the library in memory. */
export interface LearnerStores {
  readonly log: Log;
  readonly learners: Learners;
  readonly versions: Versions;
  readonly corrections: Corrections;
  readonly cohorts: CohortStore;
  readonly exposure: Exposure;
}
