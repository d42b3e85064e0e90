import { lengthened } from "../maths/vectors.ts";
import type { BankModel } from "../calibration/bank-model.ts";
import type { Evidence } from "../calibration/evidence.ts";
import { type Learner, replaceProficiency } from "../calibration/learner.ts";
import { Refit } from "../calibration/refit/refit.ts";
import { type Backlog, isRefitDue } from "../calibration/refit/schedule.ts";
import { Sweep } from "../calibration/refit/sweep.ts";
import { ENTRY_WIDTH, entryView, transcribe, type Transcript } from "../calibration/refit/transcript.ts";

/** A whole log in one process's memory, by learner, and the refit from it. A shard keeps the same in its storage. */
export class MemoryLog {
  readonly backlog: Backlog = { entries: 0, refitted: 0, edited: false, rough: false };
  private readonly transcripts = new Map<Learner, Transcript & { end: number }>();
  private readonly entry = entryView();
  private newestItem = 0;

  /** Has a refit reach a learner who may have no responses. Learners are refitted in the order that they came. */
  enrol(learner: Learner): void {
    if (!this.transcripts.has(learner)) this.transcripts.set(learner, { entries: new Float64Array(0), end: 0 });
  }

  transcriptOf(learner: Learner): Transcript {
    const { entries, end, cohort } = this.transcripts.get(learner)!;
    return { entries: entries.subarray(0, end), cohort, start: learner.start };
  }

  /** `at` is epoch ms, or NaN if unknown. An amendment names the place of the response that it `amends`, from 1. */
  add(learner: Learner, evidence: Evidence, at: number, aid = 0, cohort?: string, amends = 0): void {
    this.enrol(learner);
    const transcript = this.transcripts.get(learner)!;
    if (transcript.end === transcript.entries.length)
      transcript.entries = lengthened(
        transcript.entries,
        ENTRY_WIDTH * Math.ceil(8 + (1.5 * transcript.end) / ENTRY_WIDTH),
      );
    const entry = this.entry.seek(transcript.entries, transcript.end);
    transcribe(evidence, entry);
    entry.at = at > 0 ? at : 0;
    entry.aid = aid;
    entry.amends = amends;
    entry.sequence = ++this.backlog.entries;
    entry.newestItem = this.newestItem;
    this.newestItem = Math.max(this.newestItem, entry.item);
    transcript.end += ENTRY_WIDTH;
    transcript.cohort = cohort ?? transcript.cohort;
  }

  clear(): void {
    this.transcripts.clear();
  }

  /** Call it when what the responses mean has changed. */
  edited(): void {
    this.backlog.edited = true;
  }

  /** Refits the model and the learners if that is due, and says whether it was. All evidence must have been folded. */
  refitIfDue(model: BankModel, quiet: boolean, hold: boolean): boolean {
    const due = isRefitDue(this.backlog, quiet, model.specs.length);
    if (due) this.refit(model, quiet, hold);
    return due;
  }

  /** Refits now. */
  refit(model: BankModel, quiet: boolean, hold: boolean): { responses: number; items: number; converged: boolean } {
    const { backlog } = this;
    const learners = Array.from(this.transcripts.keys(), (learner) => ({
      learner,
      transcript: this.transcriptOf(learner),
    }));
    const lengths = Array.from(this.transcripts.values(), ({ end }): [number, number] => [end / ENTRY_WIDTH, 1]).filter(
      ([entries]) => entries > 0,
    );
    const refit = new Refit(model, {
      lengths,
      keepHold: hold,
      takeHold: hold,
      quiet,
      edited: backlog.edited,
      thorough: quiet,
    });
    do {
      const sweep = new Sweep(refit.plan(), backlog.entries);
      for (const { transcript } of learners) if (transcript.entries.length > 0) sweep.add(transcript);
      refit.add(sweep.take());
    } while (finished(refit.update()));

    const sweep = new Sweep(refit.plan(), backlog.entries);
    for (const { learner, transcript } of learners) {
      const { replay, evidence } = sweep.restamp(transcript);
      if (replay) replaceProficiency(learner, replay);
      refit.restamp(evidence);
    }
    const refitted = finished(refit.finish());
    model.adopt(refitted);
    Object.assign(backlog, { refitted: backlog.entries, edited: false, rough: !quiet });
    return { responses: refitted.responses, items: refitted.answered, converged: refit.converged };
  }
}

function finished<Result>(steps: Generator<void, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
