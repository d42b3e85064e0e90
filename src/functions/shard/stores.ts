import { Exposure } from "../../selection/exposure.ts";
import { migrate } from "../storage/migrate.ts";
import { LearnerStore } from "./learner-store.ts";
import { Log } from "./log.ts";
import { Regrading } from "./regrading.ts";
import { SHARD_MIGRATIONS } from "./schema.ts";

/** What all of a bank's shards together may spend on caching learners, as they can share one isolate. */
const CACHE_BYTES = 24 * 2 ** 20;

/** A shard's storage, and the state that is kept in memory beside it. After a failed transaction it must be opened anew. */
export class Stores {
  readonly log: Log;
  readonly learners: LearnerStore;
  readonly regrading: Regrading;
  readonly exposure: Exposure;

  constructor(
    private readonly storage: DurableObjectStorage,
    shards: () => number,
  ) {
    const { sql } = storage;
    migrate(storage, SHARD_MIGRATIONS);
    this.log = new Log(sql);
    this.learners = new LearnerStore(sql, () => CACHE_BYTES / shards());
    this.regrading = new Regrading(sql, this.log, this.learners);
    this.exposure = new Exposure(sql.exec("SELECT key, value FROM exposure").raw<[number, number]>());
  }

  /** Does some work and writes all that it changed, or nothing. The runtime holds back replies until that is on disk. */
  commit<Result>(work: (stores: Stores) => Result): Result {
    return this.storage.transactionSync(() => {
      const result = work(this);
      this.learners.save();
      for (const [key, value] of this.exposure.takeChanges())
        this.storage.sql.exec("INSERT OR REPLACE INTO exposure VALUES (?, ?)", key, value);
      return result;
    });
  }
}
