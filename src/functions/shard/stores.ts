import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import type { LearnerStores } from "../../engine/stores.ts";
import { Exposure } from "../../selection/exposure.ts";
import { Snapshot } from "../backup/snapshot.ts";
import { Cache } from "../cache.ts";
import { Facts, migrate } from "../storage.ts";
import { Cohorts } from "./cohorts.ts";
import { Corrections, type Counts } from "../../engine/corrections.ts";
import { Erasures, type Erasure } from "./erasures.ts";
import { Imported } from "./imported.ts";
import { LearnerStore } from "./learner-store.ts";
import { SqlLog } from "./log.ts";
import { Regrading, type Progress } from "../../engine/regrading.ts";
import { SHARD_MIGRATIONS } from "./schema.ts";
import { Transcripts } from "./transcripts.ts";
import { SqlVersions } from "./versions.ts";

/** A shard's storage, and the state that is kept in memory beside it. After a failed transaction it must be opened anew. */
export class Stores implements LearnerStores {
  readonly log: SqlLog;
  readonly erasures: Erasures;
  readonly learners: LearnerStore;
  readonly versions: SqlVersions;
  readonly corrections: Corrections;
  readonly imported: Imported;
  readonly regrading: Regrading;
  readonly transcripts: Transcripts;
  readonly cohorts: Cohorts;
  readonly exposure: Exposure;

  constructor(
    private readonly storage: DurableObjectStorage,
    values: () => Hyperparameters,
  ) {
    const { sql } = storage;
    migrate(storage, SHARD_MIGRATIONS);
    this.log = new SqlLog(sql);
    this.erasures = new Erasures(sql);
    storage.transactionSync(() => this.erasures.catchUp(this.log));
    this.learners = new LearnerStore(sql, this.erasures, values);
    this.transcripts = new Transcripts(sql, this.log, this.learners);
    this.versions = new SqlVersions(sql, this.log);
    const facts = new Facts<{ corrections: Counts; regrading: Progress }>(sql);
    this.corrections = new Corrections(this.log, this.learners, this.versions, facts.get("corrections"), (counts) =>
      facts.set("corrections", counts),
    );
    this.imported = new Imported(sql, this.log, this.learners);
    this.regrading = new Regrading(this.log, this.versions, this.corrections, facts.get("regrading"), (progress) =>
      facts.set("regrading", progress),
    );
    this.cohorts = new Cohorts(sql);
    this.exposure = new Exposure(sql.exec("SELECT key, value FROM exposure").raw<[number, number]>());
  }

  /** Erases a learner, so that no old call or token can bring them back. */
  eraseLearner(id: string): void {
    this.forget(this.learners.erase(id));
  }

  /** Removes a learner who has no responses left. The id is free to be used again. */
  dropLearner(id: string): void {
    this.forget({ ...this.learners.erase(id), hashes: [], idHash: 0 });
  }

  /** Does some work and writes all that it changed, or nothing. The runtime holds back replies until that is on disk. */
  commit<Result>(work: (stores: Stores) => Result): Result {
    const committed = this.storage.transactionSync(() => {
      const result = work(this);
      this.learners.save();
      for (const [key, value] of this.exposure.takeChanges())
        this.storage.sql.exec("INSERT OR REPLACE INTO exposure VALUES (?, ?)", key, value);
      return result;
    });
    Cache.makeRoom();
    return committed;
  }

  private forget(erasure: Erasure): void {
    const { serial } = erasure;
    if (serial !== undefined) {
      erasure.sequence = [...erasure.sequence, ...this.versions.entriesOf(serial)].sort((a, b) => a - b);
      this.transcripts.anonymise(serial);
    }
    this.erasures.apply(erasure, this.log);
    new Snapshot(this.storage.sql).erase(erasure);
  }
}
