import type { LearnerStore } from "./learner-store.ts";
import type { Log } from "../../engine/log.ts";

/** What one request of an import added: the log's entries and the learners' serial numbers after one and up to another. */
export type ImportedBatch = {
  number: number;
  after: number;
  last: number;
  after_learner: number;
  last_learner: number;
};

/** Where each import's responses and learners lie in a shard, so that it can be taken back. */
export class Imported {
  constructor(
    private readonly sql: SqlStorage,
    private readonly log: Log,
    private readonly learners: LearnerStore,
  ) {}

  /** Does some work, and notes what it added as part of an import, if there is one. */
  during<Result>(id: string | undefined, work: () => Result): Result {
    const { log, learners } = this;
    const [after, afterLearner] = [log.head, learners.serials];
    const result = work();
    if (id !== undefined && (log.head > after || learners.serials > afterLearner)) {
      const values = [id, after, log.head, afterLearner, learners.serials];
      this.sql.exec("INSERT INTO imported VALUES (NULL, ?, 0, ?, ?, ?, ?)", ...values);
    }
    return result;
  }

  /** The import's newest batches that have yet to be taken back. */
  standing(id: string, most: number): ImportedBatch[] {
    const query = "SELECT * FROM imported WHERE import = ? AND undone = 0 ORDER BY number DESC LIMIT ?";
    return this.sql.exec<ImportedBatch>(query, id, most).toArray();
  }

  markUndone({ number }: ImportedBatch): void {
    this.sql.exec("UPDATE imported SET undone = 1 WHERE number = ?", number);
  }

  /** Whether an import that has been taken back brought this learner. */
  broughtByUndone(serial: number): boolean {
    const query = `SELECT undone, after_learner FROM imported
      WHERE last_learner >= ? AND last_learner > after_learner ORDER BY last_learner LIMIT 1`;
    const [batch] = this.sql.exec<{ undone: number; after_learner: number }>(query, serial).toArray();
    return batch?.undone === 1 && batch.after_learner < serial;
  }

  /** The import that logged an entry. */
  importOf(entry: number): string | undefined {
    const query = "SELECT import, after FROM imported WHERE last >= ? ORDER BY last, after LIMIT 1";
    const [batch] = this.sql.exec<{ import: string; after: number }>(query, entry).toArray();
    return batch && batch.after < entry ? batch.import : undefined;
  }
}
