import { Worker } from "node:worker_threads";
import type { Scope } from "../scope.ts";
import { foldRows, NUMBERED_WIDTH, type Job } from "./rows.ts";

/** A sheet holds what one partition gives in a fetch, and the sheets together a whole fetch. */
const SHEET_LENGTH = 32_000 * NUMBERED_WIDTH;
const SHEETS = 4;
/** Fewer rows than this are no backlog, and are folded where they are. */
const BACKLOG_LENGTH = 4000 * NUMBERED_WIDTH;
/** The thread is let go this long after a backlog. */
const IDLE_MS = 5000;
/** A sheet takes milliseconds, so a thread that is silent for this long has died. */
const SILENT_MS = 10_000;

interface Thread {
  worker: Worker;
  ready: boolean;
  /** Counts of sheets. */
  sent: number;
  done: Int32Array;
  idle: NodeJS.Timeout;
}

/** States that a `FoldQueue` can fold into. */
export function sharedNumbers(length: number): Float64Array {
  return new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
}

/**
 * Folds rows in the order that they are added. While there is a backlog a second thread does it, so that this one can fetch
 * and parse the next. Call `settle` before reading or changing any states.
 */
export class FoldQueue {
  private readonly sheets: Float64Array[] = [];
  private jobs: Job[] = [];
  private filled = 0;
  private thread: Thread | undefined;

  /** `threadFile` is the bundle of thread.ts. */
  constructor(
    private readonly threadFile: string,
    private readonly scope: Scope,
  ) {
    scope.onEnd(() => void this.dismiss());
  }

  /** How many sheets the present thread has been given. */
  get delegated(): number {
    return this.thread?.sent ?? 0;
  }

  /** The rows are copied. */
  add(states: Float64Array, rows: Float64Array): void {
    for (let rest = rows; rest.length > 0;) {
      if (this.filled === 0) this.waitUntil(SHEETS - 1);
      const sheet = (this.sheets[this.delegated % SHEETS] ??= sharedNumbers(SHEET_LENGTH));
      const part = rest.subarray(0, SHEET_LENGTH - this.filled);
      sheet.set(part, this.filled);
      const joined = this.jobs.at(-1)?.states === states ? this.jobs.pop()!.rows.length : 0;
      this.jobs.push({ states, rows: sheet.subarray(this.filled - joined, this.filled + part.length) });
      this.filled += part.length;
      if (this.filled === SHEET_LENGTH) this.dispatch();
      rest = rest.subarray(part.length);
    }
  }

  /** Begins on what has been added. */
  dispatch(): void {
    // Rows may have been dropped with the thread, so nothing more can be read from these states.
    this.scope.signal.throwIfAborted();
    const { jobs } = this;
    const backlog = this.filled >= BACKLOG_LENGTH;
    [this.jobs, this.filled] = [[], 0];
    if (backlog) (this.thread ??= this.hire()).idle.refresh();
    if (backlog && this.thread?.ready) {
      this.thread.worker.postMessage(jobs);
      this.thread.sent++;
    } else if (jobs.length > 0) {
      this.waitUntil(0);
      for (const job of jobs) foldRows(job);
    }
  }

  /** Returns once every row is in its state. It blocks for as long as the sheets take: some milliseconds. */
  settle(): void {
    this.dispatch();
    this.waitUntil(0);
  }

  private waitUntil(sheetsLeft: number): void {
    if (!this.thread) return;
    const { done, sent } = this.thread;
    for (let count; sent - (count = Atomics.load(done, 0)) > sheetsLeft;)
      if (Atomics.wait(done, 0, count, SILENT_MS) === "timed-out") {
        this.scope.fail(new Error("The folding thread has stopped"));
        throw this.scope.signal.reason;
      }
  }

  private hire(): Thread {
    const done = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const worker = new Worker(this.threadFile, { workerData: done });
    const idle = setTimeout(() => this.scope.spawn(this.retire()), IDLE_MS);
    const thread = { worker, ready: false, sent: 0, done, idle };
    worker.once("message", () => (thread.ready = true)).once("error", (error) => this.scope.fail(error));
    return thread;
  }

  private async retire(): Promise<void> {
    this.settle();
    await this.dismiss();
  }

  private async dismiss(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    clearTimeout(thread?.idle);
    await thread?.worker.terminate();
  }
}
