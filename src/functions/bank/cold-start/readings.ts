import type { Belief } from "../../../maths/belief.ts";
import type { Verdict } from "../../../coldstart/priors/prior.ts";
import { questionText } from "../../../coldstart/traces/question-text.ts";
import type { Rescore } from "../../../coldstart/views/scoring.ts";
import { hash53 } from "../../../records/hash.ts";
import type { Item, Trace } from "../../../records/item.ts";
import type { Reading, Submission } from "../../inference/protocol.ts";
import { Problem } from "../../problem.ts";
import type { StoredItem } from "../item-store.ts";
import { specOf } from "../listing.ts";
import type { ColdStart } from "./cold-start.ts";
import { Teaches, type Job } from "./jobs.ts";
import { isMeasured } from "./measured.ts";

export interface Claim extends Submission {
  edition: number;
}

export interface Batch {
  claims: Claim[];
  bank: Belief;
  /** How many items a batch may hold just now. */
  most: number;
  /** Set while learners are about. They may share the bank's thread, so work then comes in small pieces, with pauses. */
  gently: boolean;
}

export type Outcome = Pick<Claim, "item" | "edition"> & ({ reading: Reading } | { detail: string });

/** A full batch is a few tenths of a second of inference. */
const BATCH_ITEMS = 32;
const GENTLE_ITEMS = 8;
const SERVING_MS = 1500;
const BATCH_CHARACTERS = 200_000;
/** Embedding a text takes as long as labelling this many characters. */
const EMBEDDING_CHARACTERS = 25_000;
/** A refreshed prior is announced again if it moves the item's estimate by this many of its sds. */
const NEWSWORTHY = 0.5;
/** A prior that has moved by less, in logits, is not written again. */
const TOLERANCE = 0.02;
const LEAST_SD = 0.05;

const isRated = ({ label, facility }: Item): boolean => label !== undefined || facility !== undefined;

const rounded = ({ mean, sd }: Belief): Belief => ({
  mean: Number(mean.toFixed(4)),
  sd: Math.max(Number(sd.toFixed(4)), LEAST_SD),
});

function differ(a: Belief | undefined, b: Belief | undefined): boolean {
  return a && b ? Math.max(Math.abs(a.mean - b.mean), Math.abs(a.sd - b.sd)) > TOLERANCE : a !== b;
}

/** The bank's side of reading items: it queues them, hands them out, and takes in their priors. */
export class Readings {
  constructor(private readonly parts: ColdStart) {}

  /** Queues an item that was just saved, if scoring would read anything new in it. */
  submit({ item, content }: StoredItem, traces: Trace[] | null | undefined): void {
    const { jobs } = this.parts;
    const text = questionText(content);
    const old = jobs.get(item);
    if (!old && text === "" && !isRated(content) && !traces?.length) return;
    const { answer, also_accept, topics, group, label, facility, parameters } = content;
    const question = hash53(text);
    const digest = hash53(JSON.stringify([answer, also_accept, topics, group, label, facility, parameters]), question);
    if (old?.digest === digest && traces === undefined) return;
    if (old && (old.question !== question || traces?.length)) jobs.setBought(item, []);
    const { consensus: _, detail: _detail, ...kept } = old ?? {};
    const edition = (old?.edition ?? 0) + 1;
    const start = { item, state: "queued", due: Date.now(), edition, digest, question, failures: 0 } as const;
    jobs.put({ teaches: Teaches.nothing, tokens: 0, ...kept, ...start });
  }

  async requeue(which: Rescore): Promise<number> {
    const { jobs } = this.parts;
    const chosen = Array.isArray(which) ? which.map((id) => this.find(id).item) : which === "all" ? undefined : which;
    const queued = jobs.requeue(chosen, Date.now());
    if (queued > 0) await this.parts.wake();
    return queued;
  }

  /** The next items to read. They stay queued until they are settled. */
  claim(alone: boolean): Batch {
    const { bank, jobs } = this.parts;
    const claims: Claim[] = [];
    const gently = Date.now() - this.parts.servedAt < SERVING_MS;
    const most = alone ? 1 : gently ? GENTLE_ITEMS : BATCH_ITEMS;
    let characters = 0;
    for (const { item, edition } of jobs.due("queued", Number.MAX_SAFE_INTEGER, most)) {
      const { metadata: _, ...content } = bank.items.at(item).content;
      const supplied = bank.items.traces(item);
      const traces = supplied?.length ? supplied : jobs.bought(item);
      const text = questionText(content);
      const wanted = text !== "" && !supplied?.length && !content.retired && !content.parameters;
      const mayBuy = wanted && bank.settings.daily_tokens > 0 && !isMeasured(bank.model.describe(item));
      claims.push({ item, edition, mayBuy, content: { ...content, traces } });
      if (text !== "") characters += text.length + EMBEDDING_CHARACTERS;
      for (const { text, reasoning = "" } of traces ?? []) characters += text.length + reasoning.length;
      if (characters >= BATCH_CHARACTERS) break;
    }
    return { claims, bank: this.parts.syllabus.spread(), most, gently };
  }

  settle(outcomes: Outcome[]): void {
    const { bank, jobs, events, announcer, syllabus } = this.parts;
    const revised: number[] = [];
    for (const { item, edition, ...outcome } of outcomes) {
      const old = jobs.get(item);
      if (old?.edition !== edition || old.state !== "queued") continue;
      if ("detail" in outcome) {
        jobs.put({ ...old, state: "failed", due: null, detail: `${outcome.detail}.` });
        events.emit("item.failed", item);
        continue;
      }
      const stored = bank.items.at(item);
      const { solver, consensus } = outcome.reading;
      const teaches = isRated(stored.content) || stored.content.parameters ? Teaches.rating : Teaches.responses;
      const next = solver ? ({ state: "solving" } as const) : ({ state: "scored", due: null } as const);
      this.adopt(
        { ...old, ...next, solver, consensus, teaches, scoredAt: new Date().toISOString() },
        stored,
        outcome.reading,
      );
      if (old.teaches !== Teaches.nothing) revised.push(item);
      if (!solver) events.emit("item.scored", item);
      if (announcer.listening) announcer.look(item);
    }
    syllabus.revised(revised);
    bank.publish();
  }

  /** Takes the priors that a new predictor gives to items that were read before. */
  refresh(verdicts: (Verdict & { item: number })[]): void {
    const { bank, jobs, events, announcer } = this.parts;
    for (const { item, ...verdict } of verdicts) {
      const job = jobs.get(item);
      // A restored scorer may be a moment ahead of its bank.
      if (!job?.teaches) continue;
      const before = bank.model.table.difficulty(item);
      if (!this.adopt(job, bank.items.at(item), verdict, JSON.stringify(job))) continue;
      const moved = Math.abs(bank.model.table.difficulty(item) - before);
      if (job.state === "scored" && moved > NEWSWORTHY * bank.model.table.difficultySd(item))
        events.emit("item.scored", item);
      if (announcer.listening) announcer.look(item);
    }
    bank.publish();
  }

  /** What the inference Worker needs to explain an item's prior. */
  subject(id: string): { item: number; content: Item; prior: Belief } {
    const { bank } = this.parts;
    const { item, content } = this.find(id);
    return { item, content: { ...content, traces: bank.traces(item) }, prior: bank.model.describe(item).prior };
  }

  private find(id: string): StoredItem {
    const stored = this.parts.bank.items.find(id);
    if (!stored) throw new Problem(404, `There is no item ${JSON.stringify(id)} in this bank.`);
    return stored;
  }

  /** Swaps the item's prior, which leaves its evidence alone, and stores the job. Says whether the prior changed. */
  private adopt(job: Job, stored: StoredItem, { prior, ...rest }: Verdict, storedJob?: string): boolean {
    const { bank, jobs } = this.parts;
    const changed = differ(prior ?? undefined, stored.listing.prediction);
    const prediction = changed ? (prior ? rounded(prior) : undefined) : stored.listing.prediction;
    if (changed) {
      const listing = { ...stored.listing, prediction };
      bank.items.write({ ...stored, listing });
      // Shards need only the new table row, so the item is not listed again.
      bank.model.specify(job.item, specOf(listing));
    }
    const unanswered = bank.model.table.responses(job.item) === 0 && stored.listing.keyRevision === 0;
    const next = { ...job, ...rest, forecast: unanswered ? prediction : job.forecast };
    if (JSON.stringify(next) !== storedJob) jobs.put(next);
    return changed;
  }
}
