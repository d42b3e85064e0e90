import { EVIDENCE_WIDTH, evidenceView } from "../../calibration/evidence.ts";
import { concatenate } from "../../maths/concatenate.ts";
import { grade, type AnswerKey } from "../../records/grading.ts";
import { modulatedMarks } from "../../records/outcome.ts";
import { correctAnswer } from "../../selection/session.ts";
import { Facts } from "../storage/facts.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { Log, LogRecord } from "./log.ts";

/** Key revisions by item. */
type Revisions = Record<number, number>;

interface Progress {
  done: Revisions;
  /** The pass over the log that is under way. */
  pass?: { revisions: Revisions; after: number; until: number };
  /** How many of the log's entries are regraded evidence, and not responses. */
  entries: number;
}

const STEP_ENTRIES = 4000;

/**
 * After a key is corrected, goes through the log and appends fresh evidence for each stored answer to that item. The fold
 * discards the item's older evidence, and with it the scores that came ready-made. Each step is saved with its place.
 */
export class Regrading {
  private readonly facts: Facts<{ regrading: Progress }>;
  private readonly progress: Progress;

  constructor(
    sql: SqlStorage,
    private readonly log: Log,
    private readonly learners: LearnerStore,
  ) {
    this.facts = new Facts(sql);
    this.progress = this.facts.get("regrading") ?? { done: {}, entries: 0 };
  }

  get entries(): number {
    return this.progress.entries;
  }

  /** The items that the next step regrades, and at which key revisions. Empty when there is nothing to do. */
  due(corrected: Map<number, number>): [item: number, keyRevision: number][] {
    const { pass, done } = this.progress;
    if (pass) return Object.entries(pass.revisions).map(([item, revision]) => [Number(item), revision]);
    return [...corrected].filter(([item, revision]) => revision > (done[item] ?? 0));
  }

  /** Call it in a transaction, with what `due` gave and those items' keys. */
  step(due: [item: number, keyRevision: number][], keys: Map<number, AnswerKey>): void {
    const { progress, log } = this;
    const pass = (progress.pass ??= { revisions: Object.fromEntries(due), after: 0, until: log.head });
    const rows: Float64Array[] = [];
    const owners: number[] = [];
    const evidence = evidenceView();
    for (const chunk of log.read(pass.after, STEP_ENTRIES, pass.until)) {
      let records: (LogRecord | null)[] | undefined;
      for (let index = 0; index < chunk.owners.length; index++) {
        const offset = index * EVIDENCE_WIDTH;
        const { item, keyRevision } = evidence.seek(chunk.evidence, offset);
        if (!(keyRevision < pass.revisions[item])) continue;
        const record = (records ??= chunk.records())[index];
        if (!record) continue;
        const score = rescore(record, keys.get(item)!);
        if (record.scored) this.correctTest(chunk.owners[index], record, item, score);
        if (score === null) continue;
        const row = chunk.evidence.slice(offset, offset + EVIDENCE_WIDTH);
        evidence.seek(row).score = score;
        evidence.marks = modulatedMarks({ ...record, marks: undefined }, score);
        evidence.keyRevision = pass.revisions[item];
        rows.push(row);
        owners.push(chunk.owners[index]);
      }
      pass.after = chunk.last;
    }
    log.append({ evidence: concatenate(rows), owners, records: rows.map(() => null) });
    progress.entries += rows.length;
    if (pass.after === pass.until) {
      Object.assign(progress.done, pass.revisions);
      delete progress.pass;
    }
    this.facts.set("regrading", progress);
  }

  private correctTest(serial: number, record: LogRecord, item: number, score: number | null): void {
    const learner = this.learners.find(this.learners.ids([serial]).get(serial)!)!;
    const test = this.learners.test(learner, record.session)!;
    if (correctAnswer(test, item, score)) this.learners.saveTest(learner, test);
  }
}

/** A stored response's score under a corrected key; null if it came ready-made, or chose among options that are gone. */
export function rescore(record: LogRecord, key: AnswerKey): number | null {
  if (record.omitted) return 0;
  const { answer, chosen = [] } = record;
  return answer === undefined || (chosen.length > 0 && key.options.length === 0) ? null : grade(key, answer, chosen);
}
