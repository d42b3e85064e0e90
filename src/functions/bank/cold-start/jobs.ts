import { JOB_STATES, type BankScoring, type JobState } from "../../../api/scoring.ts";
import { advance, type Job, type JobEvent, type Teaches, type Transition } from "../../../coldstart/scoring/job.ts";
import type { Trace } from "../../../records/item.ts";

export const COLD_START_TABLES = `
  CREATE TABLE jobs (item INTEGER PRIMARY KEY, state TEXT NOT NULL, due INTEGER, teaches INTEGER NOT NULL, json TEXT NOT NULL);
  CREATE INDEX jobs_due ON jobs (state, due);
  CREATE TABLE bought_traces (item INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE outbox (number INTEGER PRIMARY KEY, id TEXT NOT NULL, type TEXT NOT NULL, item TEXT NOT NULL, body TEXT NOT NULL);
  CREATE TABLE announced (item INTEGER PRIMARY KEY, json TEXT NOT NULL);`;

type JobRow = Pick<Job, "item" | "state" | "due" | "teaches"> & { json: string };

const fromRow = ({ json, ...columns }: JobRow): Job => ({ ...(JSON.parse(json) as Job), ...columns }) as Job;

/** A bank's scoring jobs and the traces that the reasoner wrote for them. They are stored with the items, so one write saves both. */
export class Jobs {
  /** False for a bank of bare ids, which then pays nothing for any of this. */
  any: boolean;
  private teaching: Teaches[] | undefined;

  constructor(
    private readonly sql: SqlStorage,
    private readonly report: (type: NonNullable<Transition["news"]>, item: number) => void,
  ) {
    this.any = sql.exec("SELECT 1 FROM jobs LIMIT 1").toArray().length > 0;
  }

  /** By item. */
  get teaches(): readonly (Teaches | undefined)[] {
    if (!this.teaching) {
      this.teaching = [];
      for (const [item, teaches] of this.sql.exec("SELECT item, teaches FROM jobs").raw<[number, Teaches]>())
        this.teaching[item] = teaches;
    }
    return this.teaching;
  }

  get(item: number): Job | undefined {
    return this.any ? this.select("item = ?", item)[0] : undefined;
  }

  /** Puts a job through these events, stores it, and reports it. */
  apply(before: Job, ...events: JobEvent[]): void {
    const { job, news } = events.reduce<Transition>((last, event) => advance(last.job, event, Date.now()), {
      job: before,
    });
    if (JSON.stringify(job) !== JSON.stringify(before)) this.put(job);
    if (news) this.report(news, job.item);
  }

  private put({ item, state, due, teaches, ...rest }: Job): void {
    this.sql.exec(
      "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)",
      item,
      state,
      due,
      teaches,
      JSON.stringify(rest),
    );
    if (this.teaching) this.teaching[item] = teaches;
    this.any = true;
  }

  /** The first in line among the jobs in this state that are due by `now`. */
  due(state: JobState, now: number, limit: number): Job[] {
    return this.select("state = ? AND due <= ? ORDER BY due LIMIT ?", state, now, limit);
  }

  nextDue(state: JobState): number {
    const query = "SELECT min(due) AS due FROM jobs WHERE state = ? AND due IS NOT NULL";
    return this.sql.exec<{ due: number | null }>(query, state).one().due ?? Infinity;
  }

  /**
   * Starts over the jobs of these items, or all in this state, or all. Gives how many there were. It is the state
   * machine's `requeued` as one statement, as a bank may hold 200,000 jobs.
   */
  requeue(which: number[] | JobState | undefined, now: number): number {
    this.sql.exec(
      `UPDATE jobs SET state = 'queued', due = ?1,
         json = json_remove(json_set(json, '$.edition', json ->> 'edition' + 1, '$.failures', 0), '$.detail', '$.timeouts')
       WHERE ${Array.isArray(which) ? "item IN (SELECT value FROM json_each(?2))" : "state = coalesce(?2, state)"}`,
      now,
      Array.isArray(which) ? JSON.stringify(which) : (which ?? null),
    );
    return this.sql.exec<{ count: number }>("SELECT changes() AS count").one().count;
  }

  counts(): BankScoring["jobs"] {
    const count = (state: JobState): number =>
      this.sql.exec<{ count: number }>("SELECT count(*) AS count FROM jobs WHERE state = ?", state).one().count;
    return Object.fromEntries(JOB_STATES.map((state) => [state, count(state)])) as BankScoring["jobs"];
  }

  generated(item: number): Trace[] | undefined {
    if (!this.any) return undefined;
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM bought_traces WHERE item = ?", item);
    return row && (JSON.parse(row.json) as Trace[]);
  }

  setGenerated(item: number, traces: Trace[]): void {
    if (traces.length === 0) this.sql.exec("DELETE FROM bought_traces WHERE item = ?", item);
    else this.sql.exec("INSERT OR REPLACE INTO bought_traces VALUES (?, ?)", item, JSON.stringify(traces));
  }

  private select(where: string, ...values: SqlStorageValue[]): Job[] {
    return Array.from(this.sql.exec<JobRow>(`SELECT * FROM jobs WHERE ${where}`, ...values), fromRow);
  }
}
