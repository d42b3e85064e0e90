import { calibrationOf } from "../../../records/calibration.ts";
import type { Belief } from "../../../maths/gaussian.ts";
import type { PriorEstimate } from "../../../coldstart/priors/prior.ts";
import {
  awaitsAssessment,
  newJob,
  Teaches,
  type Job,
  type JobEvent,
  type Assessment,
} from "../../../coldstart/scoring/job.ts";
import { questionText } from "../../../coldstart/traces/prompts.ts";
import type { Rescore } from "../../../api/scoring.ts";
import { hash53 } from "../../../records/hash.ts";
import type { Item, Trace } from "../../../records/item.ts";
import type { Submission } from "../../inference/protocol.ts";
import { Problem } from "../../../api/problem.ts";
import type { StoredItem } from "../../../engine/listing.ts";
import { specOf } from "../../../engine/listing.ts";
import type { ColdStartHost } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { Events } from "./events.ts";
import type { Announcer } from "./announcer.ts";
import type { ReasonerRequests } from "./reasoner-requests.ts";
import type { TrainingSet } from "./training-set.ts";
import { isMeasured, ratingsOf } from "./job-view.ts";

/** The parts of a bank's cold start that this one uses. */
interface Host {
  bank: ColdStartHost;
  jobs: Jobs;
  events: Events;
  announcer: Announcer;
  requests: ReasonerRequests;
  trainingSet: TrainingSet;
  /** When the bank last had learners. */
  servedAt: number;
  wake(): Promise<void>;
}

export interface QueuedItem extends Submission {
  edition: number;
}

export interface Batch {
  queued: QueuedItem[];
  bank: Belief;
  /** How many items a batch may hold just now. */
  most: number;
  /** Set while learners are about. They may share the bank's thread, so work then comes in small pieces, with pauses. */
  throttled: boolean;
}

export type Outcome = Pick<QueuedItem, "item" | "edition"> & ({ assessment: Assessment } | { detail: string });

export type ItemPrior = PriorEstimate & { item: number };

/** A full batch is a few tenths of a second of inference. */
const BATCH_ITEMS = 32;
const THROTTLED_ITEMS = 8;
const SERVING_MS = 1500;
const BATCH_CHARACTERS = 200_000;
/** Embedding a text takes as long as labelling this many characters. */
const EMBEDDING_CHARACTERS = 25_000;
/** A refreshed prior is announced again if it moves the item's estimate by this many of its sds. */
const REPORTED_MOVE = 0.5;
/** A prior that has moved by less, in logits, is not written again. */
const TOLERANCE = 0.02;
const LEAST_SD = 0.05;

const isLabelled = ({ label, facility }: Item): boolean => label !== undefined || facility !== undefined;

function teachingOf(content: Item, job: Job): Teaches {
  if (isLabelled(content) || calibrationOf(content)) return Teaches.label;
  return ratingsOf(content, job)?.length ? Teaches.ratings : Teaches.responses;
}

const rounded = ({ mean, sd }: Belief): Belief => ({
  mean: Number(mean.toFixed(4)),
  sd: Math.max(Number(sd.toFixed(4)), LEAST_SD),
});

function differ(a: Belief | undefined, b: Belief | undefined): boolean {
  return a && b ? Math.max(Math.abs(a.mean - b.mean), Math.abs(a.sd - b.sd)) > TOLERANCE : a !== b;
}

/** Queues items to be read, hands them out, and takes in their priors. */
export class ScoringQueue {
  constructor(private readonly cold: Host) {}

  /** Queues an item that was just saved, if scoring would read anything new in it. */
  submit({ item, content }: StoredItem, traces: Trace[] | null | undefined): void {
    const { jobs } = this.cold;
    const text = questionText(content);
    const old = jobs.get(item);
    if (!old && text === "" && !isLabelled(content) && !traces?.length && !content.ratings?.length) return;
    const { answer, also_accept, topics, group, label, facility, parameters, ratings } = content;
    const question = hash53(text);
    const read = [answer, also_accept, topics, group, label, facility, parameters, ...(ratings ?? [])];
    const digest = hash53(JSON.stringify(read), question);
    if (old?.digest === digest && traces === undefined) return;
    if (old && (old.question !== question || traces?.length)) jobs.setGenerated(item, []);
    this.cold.jobs.apply(old ?? newJob(item, Date.now()), { type: "submitted", digest, question });
  }

  async requeue(which: Rescore): Promise<number> {
    const { jobs } = this.cold;
    const chosen = Array.isArray(which) ? which.map((id) => this.find(id).item) : which === "all" ? undefined : which;
    const queued = jobs.requeue(chosen, Date.now());
    if (queued > 0) await this.cold.wake();
    return queued;
  }

  /** The next items to read. They stay queued until their assessments are saved. */
  nextBatch(alone: boolean): Batch {
    const { bank, jobs, requests, trainingSet } = this.cold;
    const { budget, ratingCost } = requests;
    const queued: QueuedItem[] = [];
    const throttled = Date.now() - this.cold.servedAt < SERVING_MS;
    const most = alone ? 1 : throttled ? THROTTLED_ITEMS : BATCH_ITEMS;
    let characters = 0;
    for (const job of jobs.due("queued", Number.MAX_SAFE_INTEGER, most)) {
      const { item, edition } = job;
      const { metadata: _, ...content } = bank.items.at(item).content;
      const supplied = bank.items.traces(item);
      const traces = supplied?.length ? supplied : jobs.generated(item);
      const text = questionText(content);
      const wanted = text !== "" && !supplied?.length && !content.retired && !calibrationOf(content);
      const mayAsk = wanted && budget > 0 && !isMeasured(bank.model.describe(item));
      const asked = [...(job.asked ?? []), ...(content.ratings ?? []).map(({ by }) => by)];
      const permit = mayAsk ? { asked, guided: trainingSet.exemplars().length > 0, ratingCost } : undefined;
      queued.push({ item, edition, permit, content: { ...content, traces, ratings: ratingsOf(content, job) } });
      if (text !== "") characters += text.length + EMBEDDING_CHARACTERS;
      for (const { text, reasoning = "" } of traces ?? []) characters += text.length + reasoning.length;
      if (characters >= BATCH_CHARACTERS) break;
    }
    return { queued, bank: trainingSet.spread(), most, throttled };
  }

  saveAssessments(outcomes: Outcome[]): void {
    const { cold } = this;
    const revised: number[] = [];
    for (const { item, edition, ...outcome } of outcomes) {
      const job = cold.jobs.get(item);
      if (!job || !awaitsAssessment(job, edition)) continue;
      if ("detail" in outcome) {
        cold.jobs.apply(job, { type: "unreadable", edition, ...outcome });
        continue;
      }
      const stored = cold.bank.items.at(item);
      const { prior: _, ...assessment } = outcome.assessment;
      const teaches = teachingOf(stored.content, job);
      cold.jobs.apply(job, this.adopt(stored, outcome.assessment).event, {
        type: "read",
        edition,
        assessment,
        teaches,
      });
      if (job.teaches !== Teaches.nothing) revised.push(item);
      if (cold.announcer.listening) cold.announcer.look(item);
    }
    cold.trainingSet.revised(revised);
    cold.bank.publish();
  }

  /** Takes the priors that a new predictor gives to items that were read before. */
  refresh(estimates: ItemPrior[]): void {
    const { bank, jobs, events, announcer } = this.cold;
    for (const { item, ...estimate } of estimates) {
      const job = jobs.get(item);
      // A restored scorer may be a moment ahead of its bank.
      if (!job?.teaches) continue;
      const before = bank.model.table.difficulty(item);
      const { event, changed } = this.adopt(bank.items.at(item), estimate);
      this.cold.jobs.apply(job, event);
      if (!changed) continue;
      const moved = Math.abs(bank.model.table.difficulty(item) - before);
      if (job.state === "scored" && moved > REPORTED_MOVE * bank.model.table.difficultySd(item))
        events.emit("item.scored", item);
      if (announcer.listening) announcer.look(item);
    }
    bank.publish();
  }

  /** What the inference Worker needs to explain an item's prior. */
  subject(id: string): { item: number; content: Item; prior: Belief; bank: Belief } {
    const { bank, jobs, trainingSet } = this.cold;
    const { item, content } = this.find(id);
    const whole = { ...content, traces: bank.traces(item), ratings: ratingsOf(content, jobs.get(item)) };
    return { item, content: whole, prior: bank.model.describe(item).prior, bank: trainingSet.spread() };
  }

  private find(id: string): StoredItem {
    const stored = this.cold.bank.items.find(id);
    if (!stored) throw new Problem(404, `There is no item ${JSON.stringify(id)} in this bank.`);
    return stored;
  }

  /** Swaps the item's prior, which leaves its evidence alone. Gives the event for its job, and whether the prior changed. */
  private adopt(
    stored: StoredItem,
    { prior, validated, from, help }: PriorEstimate,
  ): { event: JobEvent; changed: boolean } {
    const { bank } = this.cold;
    const changed = differ(prior ?? undefined, stored.listing.prediction);
    const prediction = changed ? (prior ? rounded(prior) : undefined) : stored.listing.prediction;
    if (changed) {
      const listing = { ...stored.listing, prediction };
      bank.items.write({ ...stored, listing });
      // Shards need only the new table row, so the item is not listed again.
      bank.model.specify(stored.item, specOf(listing));
    }
    const unanswered = bank.model.table.responses(stored.item) === 0 && stored.listing.keyRevision === 0;
    const forecast = unanswered ? (prediction ?? null) : undefined;
    return { event: { type: "predicted", estimate: { validated, from, help }, forecast }, changed };
  }
}
