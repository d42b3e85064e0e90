import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import { replaceProficiency } from "../../calibration/learner.ts";
import type { Plan, SweepSums } from "../../calibration/refit/plan.ts";
import { Sweep } from "../../calibration/refit/sweep.ts";
import { concatenate } from "../../maths/vectors.ts";
import { Problem } from "../../api/problem.ts";
import type { Stores } from "./stores.ts";

/** The next stretch of a pass over a shard's learners. */
export interface Stretch {
  /** Sent with a pass's first stretch, and kept until its last. */
  plan?: Plan;
  /** The serial number after which it starts, and about how many responses it takes. */
  after: number;
  entries: number;
  /** Where the log was cut for this refit. */
  cut: number;
}

/** What a stretch gave, and where the next starts if there is one. */
export interface Passed<Result> {
  result: Result;
  next?: number;
}

const NO_ENTRIES = new Float64Array(0);

/** A shard's half of a refit. It never calls the bank, as Cloudflare limits how deep a chain of calls may go. */
export class Refitting {
  private sweep: Sweep | undefined;
  /** The bank's values when the refit began. The shard may have no lease to read them from. */
  values: Hyperparameters | undefined;

  /** Sorts more of the log by learner. Once all up to the cut is in, it gives the learners' lengths. */
  transcribe({ transcripts }: Stores, entries: number, cut: number): [number, number][] | undefined {
    transcripts.extend(entries, cut);
    return transcripts.through >= cut ? transcripts.lengths() : undefined;
  }

  sums({ transcripts }: Stores, stretch: Stretch): Passed<SweepSums> {
    const sweep = this.sweepFor(stretch);
    const { learners, last } = transcripts.read(stretch.after, stretch.entries, stretch.cut);
    for (const transcript of learners.values()) sweep.add(transcript);
    return this.passed(sweep.take(), last);
  }

  /** Replays learners under the new items, with all that they have answered by now. Gives their evidence up to the cut. */
  restamp({ transcripts, learners, log }: Stores, stretch: Stretch): Passed<Float64Array> {
    const sweep = this.sweepFor(stretch);
    // This must gain on a busy log.
    transcripts.extend(4 * stretch.entries, log.head);
    if (transcripts.through < log.head) return { result: NO_ENTRIES, next: stretch.after };
    const { learners: found, last: until } = transcripts.read(stretch.after, stretch.entries, log.head);
    // Learners who have yet to answer have no transcript, and start again from the new population.
    const stored = learners.current(stretch.after, until, stretch.entries / 4);
    const { last } = stored;
    const evidence: Float64Array[] = [];
    for (const serial of new Set([...found.keys(), ...stored.learners.keys()])) {
      if (serial > last) continue;
      const learner = stored.learners.get(serial);
      const { replay, evidence: rows } = sweep.restamp({
        entries: NO_ENTRIES,
        ...found.get(serial),
        start: learner?.beliefs.start,
      });
      evidence.push(rows);
      const moved = learner && replay && replaceProficiency(learner.beliefs, replay);
      if (moved || learner?.outdated) learners.touch(learner!);
    }
    return this.passed(concatenate(evidence), last);
  }

  private sweepFor({ plan, cut }: Stretch): Sweep {
    if (plan) this.sweep = new Sweep(plan, cut);
    if (!this.sweep || !this.values) throw new Problem(503, "A shard restarted during the refit.");
    return this.sweep;
  }

  private passed<Result>(result: Result, last: number): Passed<Result> {
    if (last < Infinity) return { result, next: last };
    this.sweep = undefined;
    return { result };
  }
}
