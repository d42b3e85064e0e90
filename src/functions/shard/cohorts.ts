import type { CohortStore } from "../../engine/stores.ts";
import { LIMITS } from "../../records/limits.ts";

/** A shard's table of cohorts. Erasure finds these rows by their serial number. */
export class Cohorts implements CohortStore {
  constructor(private readonly sql: SqlStorage) {}

  of(serial: number): string[] {
    const rows = this.sql.exec<{ cohort: string }>(
      "SELECT cohort FROM cohorts WHERE serial = ? ORDER BY cohort",
      serial,
    );
    return Array.from(rows, ({ cohort }) => cohort);
  }

  enrol(serial: number, cohort: string): void {
    const insert =
      "INSERT OR IGNORE INTO cohorts SELECT ?1, ?2 WHERE (SELECT count(*) FROM cohorts WHERE serial = ?1) < ?3";
    this.sql.exec(insert, serial, cohort, LIMITS.cohortsPerLearner);
  }

  replace(serial: number, cohorts: string[]): void {
    this.sql.exec("DELETE FROM cohorts WHERE serial = ?", serial);
    for (const cohort of cohorts) this.enrol(serial, cohort);
  }

  /** The first cohorts by name, each with its number of learners. */
  sizes(limit: number): [cohort: string, learners: number][] {
    const query = "SELECT cohort, count(*) FROM cohorts GROUP BY cohort ORDER BY cohort LIMIT ?";
    return [...this.sql.exec(query, limit).raw<[string, number]>()];
  }
}
