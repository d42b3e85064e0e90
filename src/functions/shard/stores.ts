import type { BankValues } from "../../calibration/bank-values.ts";
import { Exposure } from "../../selection/exposure.ts";
import { Cache } from "../cache.ts";
import { migrate } from "../storage/migrate.ts";
import { Erasures } from "./erasures.ts";
import { LearnerStore } from "./learner-store.ts";
import { Log } from "./log.ts";
import { Regrading } from "./regrading.ts";
import { SHARD_MIGRATIONS } from "./schema.ts";
import { Transcripts } from "./transcripts.ts";

/** A shard's storage, and the state that is kept in memory beside it. After a failed transaction it must be opened anew. */
export class Stores {
  readonly log: Log;
  readonly erasures: Erasures;
  readonly learners: LearnerStore;
  readonly regrading: Regrading;
  readonly transcripts: Transcripts;
  readonly exposure: Exposure;

  constructor(
    private readonly storage: DurableObjectStorage,
    values: () => BankValues,
  ) {
    const { sql } = storage;
    migrate(storage, SHARD_MIGRATIONS);
    this.log = new Log(sql);
    this.erasures = new Erasures(sql);
    storage.transactionSync(() => this.erasures.catchUp(this.log));
    this.learners = new LearnerStore(sql, this.erasures, values);
    this.transcripts = new Transcripts(sql, this.log, this.learners);
    this.regrading = new Regrading(sql, this.log, this.learners);
    this.exposure = new Exposure(sql.exec("SELECT key, value FROM exposure").raw<[number, number]>());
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
}
