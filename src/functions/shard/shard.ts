import { DurableObject } from "cloudflare:workers";
import type {
  LearnerHistory,
  LearnerQuery,
  LearnerStart,
  LearnerSummary,
  LearnerView,
  Pair,
} from "../../api/learners.ts";
import type { NextReply, NextRequest } from "../../api/next.ts";
import { bankGone, logUnlessGone, Problem } from "../../api/problem.ts";
import type { Verdict, VoidVerdict } from "../../api/reading.ts";
import type { ResponseCheck, ResponseName } from "../../api/responses.ts";
import type { SessionSummary, SessionView } from "../../api/sessions.ts";
import { newLearner } from "../../calibration/learner.ts";
import type { SweepSums } from "../../calibration/refit/plan.ts";
import { setCohorts, startLearners, voidNamed } from "../../engine/changes.ts";
import { takeTurn, unknownItems } from "../../engine/turn.ts";
import { Intake, revisionsFor } from "../../engine/intake.ts";
import { learnerHistory, learnerView, predictions, sessionView } from "../../engine/views.ts";
import { singleFlight } from "../../pacing.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { runArchiveStep, type ArchiveStep } from "../backup/archive.ts";
import type { Env } from "../env.ts";
import { bankOf } from "../objects.ts";
import { stayAwake } from "../stay-awake.ts";
import { giveWay } from "../give-way.ts";
import { Admission, newcomer, type Routing } from "./admission.ts";
import { revisionKey } from "./catalogue.ts";
import { evidenceOn, type ItemEvidence } from "./evidence-on.ts";
import { Lease } from "./lease.ts";
import { learnersIn, sessionsIn } from "./lists.ts";
import type { Outbox } from "./log.ts";
import { adopt, handOver, release, type Handover } from "./merging.ts";
import { Notifier } from "./notifier.ts";
import { responsesIn, type ResponseFilter, type ShardPage } from "./read-back.ts";
import { Refitting, type Passed, type Stretch } from "./refitting.ts";
import * as retracting from "./retracting.ts";
import { SHARD_MIGRATIONS } from "./schema.ts";
import { Stores } from "./stores.ts";

export interface ShardStatus {
  head: number;
  responses: number;
  learners: number;
  regrading: boolean;
}

/** How a batch of responses is taken. */
export interface Sending {
  replace?: boolean;
  importId?: string;
}

/** One call takes back about this many of an import's responses. */
const UNDO_ENTRIES = 4000;

/** An object holds 10 GB. What is left over lets it go on selecting and erasing. */
const FULL_BYTES = 9e9;
/** How many of the log's entries are sorted by learner before other requests get a turn. */
const SORTED_AT_ONCE = 10_000;

/** A fixed slice of one bank's learners, with their responses. It answers `next` from a leased copy of the item table. */
export class Shard extends DurableObject<Env> {
  private readonly uid = this.ctx.id.name!.split("/")[0];
  private readonly index = Number(this.ctx.id.name!.split("/")[1]);
  private readonly lease = new Lease(this.uid, this.index, () => bankOf(this.env, this.uid));
  private readonly catalogue = this.lease.catalogue;
  private readonly notifier = new Notifier(async (sums) => {
    this.lease.require(await bankOf(this.env, this.uid).notify(this.index, sums));
    if (!this.lease.valid) this.renew().catch(logUnlessGone);
  });
  private readonly regrade = singleFlight(() => this.regradeAll());
  private readonly refitting = new Refitting();
  private readonly admission = new Admission();
  private readonly stayAwake = stayAwake(this.uid);
  private opened: Stores | undefined;
  private destroyed = false;
  private leased = false;
  private full = false;

  async respond(
    routing: Routing,
    responses: LearnerResponse[],
    { replace, importId }: Sending = {},
  ): Promise<Verdict[]> {
    await this.prepare(routing, responses, undefined, importId);
    const options = { servedOnly: Boolean(routing.token), now: routing.token && Date.now(), replace };
    return this.commit((stores) =>
      stores.imported.during(importId, () =>
        new Intake(this.catalogue, stores, this.notifier.sums, responses, options).run(),
      ),
    );
  }

  async check(routing: Routing, responses: LearnerResponse[], replace: boolean): Promise<ResponseCheck[]> {
    await this.refresh();
    // An item or a topic that the bank lacks would be registered.
    const known = responses
      .filter(({ item }) => !this.catalogue.lacks(item))
      .map((one) => ({ ...one, topic: undefined }));
    await this.prepare(routing, known);
    return this.commit((stores) =>
      new Intake(this.catalogue, stores, this.notifier.sums, responses, { replace }).check(),
    );
  }

  async next(routing: Routing, id: string, request: NextRequest, response?: LearnerResponse): Promise<NextReply> {
    const { catalogue } = this;
    const token = Boolean(routing.token);
    await this.prepare(routing, response ? [response] : [], request);
    const reply = this.commit((stores) =>
      takeTurn(catalogue, stores, this.notifier.sums, {
        learner: id,
        request,
        response,
        token,
        now: Date.now(),
        random: Math.random,
        newcomer: (replayed) =>
          newcomer(id, { token: routing.token, session: request.session, replayed }, stores.learners, catalogue),
      }),
    );
    if (reply instanceof Problem) throw reply;
    if (request.content || token) {
      const contents = await Promise.all(
        reply.items.map(async ({ id }) =>
          catalogue.lacks(id) ? { id } : this.lease.content(catalogue.numbers.get(id)!),
        ),
      );
      reply.items = contents.map((content, index) => (token ? content : { ...reply.items[index], ...content }));
    }
    return reply;
  }

  async start(routing: Routing, starts: LearnerStart[], importId?: string): Promise<number> {
    await this.prepare(routing, []);
    return this.commit((stores) =>
      stores.imported.during(importId, () => startLearners(stores, this.catalogue, starts)),
    );
  }

  async learner(routing: Routing, id: string, at = Date.now()): Promise<LearnerView | undefined> {
    const { catalogue } = this;
    await this.refresh();
    this.admission.admit(routing, catalogue, this.stores.erasures);
    if (routing.token && catalogue.settings.mode !== "practice")
      throw new Problem(403, "A learner token cannot see how a test is going.");
    return this.commit((stores) => {
      const { learners } = stores;
      const learner = learners.find(id) ?? (routing.token && learners.transient(id, newLearner(catalogue.values)));
      return learner && learnerView(learner, stores, catalogue, at);
    });
  }

  async history(id: string): Promise<LearnerHistory | undefined> {
    await this.refresh();
    await this.regrade();
    for (const { head } = this.stores.log; this.stores.transcripts.through < head; await giveWay())
      this.transact(({ transcripts }) => transcripts.extend(SORTED_AT_ONCE, head));
    const learner = this.stores.learners.find(id);
    if (!learner) return undefined;
    const { learners } = this.stores.transcripts.read(learner.serial - 1, 1, this.stores.log.head);
    return learnerHistory(learner, learners.get(learner.serial)?.entries ?? new Float64Array(0), this.catalogue);
  }

  async enrol(routing: Routing, id: string, names: string[]): Promise<LearnerView> {
    await this.prepare(routing, []);
    return this.commit((stores) =>
      learnerView(setCohorts(stores, this.catalogue, id, names), stores, this.catalogue, Date.now()),
    );
  }

  cohorts(limit: number): [cohort: string, learners: number][] {
    return this.stores.cohorts.sizes(limit);
  }

  async predict(pairs: Pair[], at: number): Promise<number[]> {
    await this.refresh();
    return this.commit((stores) => predictions(stores, this.catalogue, pairs, at));
  }

  async session(id: string, name: string): Promise<SessionView | undefined> {
    await this.refresh();
    await this.regrade();
    return this.commit(({ learners, log }) => {
      const learner = learners.find(id);
      const test = learner && learners.test(learner, name);
      return test && sessionView(id, test, this.catalogue, log);
    });
  }

  async sessions(after: number, limit: number, name?: string): Promise<ShardPage<SessionSummary>> {
    await this.refresh();
    await this.regrade();
    return sessionsIn(this.stores.learners, this.catalogue, after, limit, name);
  }

  async erase(id: string): Promise<void> {
    await this.refresh();
    this.commit((stores) => stores.eraseLearner(id));
  }

  async learners(
    after: number,
    limit: number,
    query: Pick<LearnerQuery, "cohort" | "topics" | "at">,
    at: number,
  ): Promise<ShardPage<LearnerSummary>> {
    await this.refresh();
    return learnersIn(this.stores.learners, this.catalogue, after, limit, query, at);
  }

  async responses(after: number, limit: number, filter: ResponseFilter): Promise<ShardPage<LearnerResponse>> {
    await this.refresh();
    return responsesIn(this.stores, this.lease, after, limit, filter);
  }

  // These are the shard's steps of a correction.

  void(names: ResponseName[]): Promise<VoidVerdict[]> {
    return this.correct((stores) => voidNamed(stores, this.catalogue, names));
  }

  voidByIds(ids: string[], after: number): Promise<retracting.Searched<[string, boolean]>> {
    return this.correct((stores) => retracting.voidByIds(stores, ids, after));
  }

  withdrawItems(items: number[], after: number): Promise<retracting.Searched<number>> {
    return this.correct((stores) => retracting.withdrawItems(stores, items, after));
  }

  answeredAmong(items: number[], after: number): retracting.Searched<number> {
    return retracting.answeredAmong(this.stores, items, after);
  }

  /** Takes back some of an import, and says whether more may be left. */
  async undo(importId: string): Promise<boolean> {
    await this.refresh();
    let room = UNDO_ENTRIES;
    const batches = this.stores.imported.standing(importId, 100).filter(({ after, last }) => {
      const fits = room > 0;
      room -= last - after;
      return fits;
    });
    const keys = await this.lease.keyHistories(batches.flatMap((batch) => retracting.itemsOfBatch(this.stores, batch)));
    this.commit((stores) => batches.forEach((batch) => retracting.undoBatch(stores, batch, keys)));
    return batches.length > 0;
  }

  handOver(id: string): Promise<Handover | undefined> {
    return this.correct((stores) => handOver(stores, id));
  }

  async adopt(id: string, from: Handover): Promise<number> {
    await this.refresh();
    const keys = await this.lease.keyHistories(from.responses.map(({ item }) => item));
    return this.commit((stores) => adopt(stores, this.catalogue, id, from, keys));
  }

  release(id: string, handed: Handover): Promise<boolean> {
    return this.correct((stores) => release(stores, id, handed));
  }

  /** For the bank: the evidence that follows a high-water mark, and how many amendments the log has. */
  outbox(after: number, until?: number): Outbox & { amendments: number } {
    const { log, corrections } = this.stores;
    return { ...log.outbox(after, until), amendments: corrections.counts.amendments };
  }

  /** For an item's history: its rows in a stretch of the log. */
  evidenceOn(item: number, after: number, until: number): ItemEvidence {
    return evidenceOn(this.stores, item, after, until);
  }

  // These four are the shard's half of a refit.

  extent(): Pick<ShardStatus, "head" | "learners"> {
    return { head: this.stores.log.head, learners: this.stores.learners.size };
  }

  transcribe(entries: number, cut: number, values: Refitting["values"]): [number, number][] | undefined {
    this.refitting.values = values;
    return this.transact((stores) => this.refitting.transcribe(stores, entries, cut));
  }

  sweep(stretch: Stretch): Passed<SweepSums> {
    return this.refitting.sums(this.stores, stretch);
  }

  restamp(stretch: Stretch): Passed<Float64Array> {
    return this.transact((stores) => this.refitting.restamp(stores, stretch));
  }

  /** For the bank, when it has changed something that must take effect before the lease runs out. */
  require(version: number): void {
    this.lease.require(version);
  }

  /** If the bank has ever `corrected` a key, the shard first looks for corrections that it has not seen. */
  async status(version: number, corrected: boolean): Promise<ShardStatus> {
    this.lease.require(version);
    // Sums that came after the reply would move the estimates of a bank that had said nothing was pending.
    await this.notifier.flush();
    if (this.stores.log.head > 0 && corrected) await this.refresh();
    const { log, learners, regrading, corrections } = this.stores;
    return {
      head: log.head,
      responses: corrections.responses,
      learners: learners.size,
      regrading: log.head > 0 && regrading.due(this.catalogue.corrected).length > 0,
    };
  }

  archive(...step: ArchiveStep): unknown {
    // Opening the stores makes the tables, or brings them up to date.
    if (step[0] === "freeze") this.commit(() => {});
    return runArchiveStep(this.ctx.storage, SHARD_MIGRATIONS, step);
  }

  async destroy(): Promise<void> {
    this.destroyed = true;
    this.notifier.cancel();
    await this.ctx.storage.deleteAll();
  }

  private get stores(): Stores {
    if (this.destroyed) throw bankGone();
    return (this.opened ??= new Stores(this.ctx.storage, () => this.catalogue.values ?? this.refitting.values));
  }

  private commit<Result>(work: (stores: Stores) => Result): Result {
    const { log } = this.stores;
    const before = log.head;
    const result = this.transact(work);
    this.notifier.added(log.head - before);
    return result;
  }

  private async correct<Result>(work: (stores: Stores) => Result): Promise<Result> {
    await this.refresh();
    return this.commit(work);
  }

  private transact<Result>(work: (stores: Stores) => Result): Result {
    try {
      return this.stores.commit(work);
    } catch (error) {
      this.opened = undefined;
      throw error;
    }
  }

  private async refresh(): Promise<void> {
    if (!this.lease.fresh) await this.renew();
  }

  private async renew(): Promise<void> {
    await this.lease.renew();
    // The shard's last life may have ended between a write and its notice.
    if (!this.leased && this.stores.log.head > 0) this.notifier.schedule();
    this.leased = true;
    this.full = this.ctx.storage.sql.databaseSize > FULL_BYTES;
    if (this.catalogue.corrected.size > 0) this.regrade().catch(logUnlessGone);
  }

  /** Gets from the bank all that taking these responses and naming these items needs, so that the rest need not wait. */
  private async prepare(
    routing: Routing,
    responses: LearnerResponse[],
    request?: NextRequest,
    importId?: string,
  ): Promise<void> {
    const { catalogue, lease } = this;
    // A learner does not wait for fresher estimates.
    if (!lease.valid) await this.renew();
    else if (lease.due) this.renew().catch(logUnlessGone);
    this.admission.admit(routing, catalogue, this.stores.erasures);
    this.stayAwake(catalogue.size);
    if (this.full && responses.length > 0)
      throw new Problem(507, "This learner's shard is full. Export the bank into a new one with more shards.");
    const unknown = routing.token ? [] : unknownItems(catalogue, responses, request);
    if (unknown.length > 0) await lease.register(unknown, importId);
    for (let needed = this.keysFor(responses); !lease.hasKeys(needed); needed = this.keysFor(responses))
      await lease.fetchKeys(needed);
    if (routing.shards !== catalogue.settings.shards)
      throw new Problem(503, "The bank is being set up. Send the request again.");
  }

  private keysFor(responses: LearnerResponse[]): Set<number> {
    const keys = new Set<number>();
    for (const { learner, item: id, answer } of responses) {
      const item = answer === undefined ? undefined : this.catalogue.numbers.get(id);
      if (item === undefined) continue;
      for (const revision of revisionsFor(this.catalogue, item, this.stores.learners.find(learner)))
        keys.add(revisionKey(item, revision));
    }
    return keys;
  }

  /**
   * The bank is notified only at the end. It answers a notice with a call, and Cloudflare counts whatever an object does
   * next as part of the latest call to it: notifying at each step would soon pass its limit on the depth of calls.
   */
  private async regradeAll(): Promise<void> {
    const before = this.stores.corrections.counts.amendments;
    for (;;) {
      const due = this.stores.regrading.due(this.catalogue.corrected);
      if (due.length === 0) return this.notifier.added(this.stores.corrections.counts.amendments - before);
      // Asking the bank at every step also lets other requests in between the steps.
      const keys = await this.lease.keyHistories(due);
      this.transact(({ regrading }) => regrading.step(keys));
    }
  }
}
