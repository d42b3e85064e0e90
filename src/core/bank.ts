import * as z from "zod";
import type { BankView } from "../api/banks.ts";
import type { ItemPatch, ItemsSaved, ItemView } from "../api/items.ts";
import {
  learnerPatchSchema,
  learnerStartSchema,
  momentQuerySchema,
  predictRequestSchema,
  type LearnerHistory,
  type LearnerQuery,
  type LearnerStart,
  type LearnerSummary,
  type LearnerView,
  type Pair,
  type Predictions,
} from "../api/learners.ts";
import { nextRequestSchema, type NextReply, type NextRequest } from "../api/next.ts";
import { ItemwiseError, noSuchLearner, noSuchSession, Problem } from "../api/problem.ts";
import {
  addVerdicts,
  addVoidVerdicts,
  ignoredFields,
  readItems,
  readNames,
  readPatch,
  readResponses,
  readTurn,
} from "../api/reading.ts";
import type { Receipt, ResponseName, VoidReceipt } from "../api/responses.ts";
import type { SessionSummary, SessionView } from "../api/sessions.ts";
import { validate } from "../api/validate.ts";
import { describeValues } from "../calibration/bank/describe-values.ts";
import { setCohorts, startLearners, voidNamed } from "../engine/changes.ts";
import { Intake } from "../engine/intake.ts";
import { savedCounts } from "../engine/item-registry.ts";
import { itemView } from "../engine/item-view.ts";
import type { StoredItem } from "../engine/listing.ts";
import type { StoredLearner } from "../engine/stored-learner.ts";
import { takeTurn } from "../engine/turn.ts";
import {
  learnerHistory,
  learnerView,
  listedLearner,
  predictions,
  responseView,
  sessionSummary,
  sessionView,
} from "../engine/views.ts";
import { scaleOf, withDefaults } from "../records/default-settings.ts";
import { idSchema } from "../records/fields.ts";
import { hash53 } from "../records/hash.ts";
import type { Item } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import type { LearnerResponse } from "../records/response.ts";
import { settingsSchema, type Settings } from "../records/settings.ts";
import { MemoryHost, type RefitOutcome } from "./memory-host.ts";
import { restore, snapshotOf, type Snapshot } from "./snapshot.ts";

/** Gives the time now, as a date or in epoch milliseconds. */
export type Clock = () => number | Date;

export interface BankOptions {
  /** By default `Date.now`. */
  clock?: Clock;
  /** Two banks with the same seed, times and calls give the same replies. By default it is random. */
  seed?: number | string;
}

export type BankStatus = Omit<BankView, "bank" | "pending" | "scale_held_at" | "refit" | "recalibration"> & {
  /** Whether a held scale has taken hold. */
  scale_held: boolean;
};

/** This many responses in one call are taken for a file, and a full refit follows. */
const IMPORT_RESPONSES = 200;

const NOT_READ: ItemView["scoring"] = {
  state: "skipped",
  tokens: 0,
  traces: 0,
  from: [],
  help: ["The library does not predict difficulty from content. Give the item parameters, if you have them."],
};

const givenSettings = settingsSchema.partial();
const optionsSchema = z.strictObject({
  clock: z.custom<Clock>((clock) => typeof clock === "function", "must be a function that gives the time").optional(),
  seed: z.union([z.number(), z.string()], "must be a number or text").optional(),
});
const [anId, aSwitch] = [idSchema.optional(), z.boolean().optional()];
/** The options of the methods. They are strict, as a misspelt filter would otherwise give every record. */
const OPTIONS = {
  moment: z.strictObject(momentQuerySchema.shape),
  items: z.strictObject({ traces: aSwitch }),
  respond: z.strictObject({ replace: aSwitch }),
  responses: z.strictObject({ learner: anId, item: anId }),
  learners: z.strictObject({ cohort: anId, topics: aSwitch, ...momentQuerySchema.shape }),
  sessions: z.strictObject({ session: anId }),
};
const pairSchema = predictRequestSchema.shape.pairs.element;

/** A new bank, in memory. The settings are those of the API. */
export function createBank(settings?: Partial<Settings>, options?: BankOptions): Bank;
export function createBank(settings: Partial<Settings>, clock: Clock | undefined, seed?: BankOptions["seed"]): Bank;
export function createBank(
  settings: Partial<Settings> = {},
  second?: BankOptions | Clock,
  third?: BankOptions["seed"],
): Bank {
  return refusing(() => {
    const { clock, seed = third ?? Math.random() } = readOptions(second);
    const random = Math.floor(hash53(String(seed)) / 2);
    return new Bank(new MemoryHost({ settings: withDefaults(validate(givenSettings, copy(settings))), random }), clock);
  });
}

/** A bank that carries on exactly as the one that gave this snapshot would. */
export function restoreBank(snapshot: Snapshot, options?: Pick<BankOptions, "clock"> | Clock): Bank {
  return refusing(() => new Bank(restore(copy(snapshot)), readOptions(options).clock));
}

/** One bank, in memory. Its methods are the client's, without the waiting. It shares no object with its caller. */
export class Bank {
  readonly #host: MemoryHost;
  readonly #clock: Clock;

  /** Use `createBank` or `restoreBank`. */
  constructor(host: MemoryHost, clock: Clock = Date.now) {
    [this.#host, this.#clock] = [host, clock];
  }

  /** Changes the settings that are given, and keeps the rest. */
  configure(settings: Partial<Settings> = {}): BankStatus {
    this.#write((host) => host.configure({ ...host.settings, ...validate(givenSettings, copy(settings)) }));
    return this.status();
  }

  status(): BankStatus {
    return this.#read(({ settings, items, learners, corrections, model }) => ({
      ...settings,
      items: items.held,
      learners: learners.all.length,
      responses: corrections.responses,
      learned: describeValues(model.values),
      scale: scaleOf(settings),
      scale_held: model.references.length > 0,
    }));
  }

  /** Creates or updates items, all or none. Fields that are left out are kept. */
  submit(items: Item | readonly Item[]): ItemsSaved & { ignored?: string[] } {
    return this.#write((host) => {
      const { items: valid, ignored } = readItems(listOf(items));
      const changes = host.items.save(valid);
      host.relist(changes);
      return { ...savedCounts(valid.length, changes), ignored };
    });
  }

  /** Changes an item. A field that is null is removed. */
  change(id: string, patch: ItemPatch): ItemView {
    this.#write((host) =>
      host.relist(host.items.save([{ ...readPatch({ ...copy(patch) }), id: host.items.get(id).content.id }])),
    );
    return this.item(id);
  }

  /** A retired item keeps its estimate, and is never served. */
  retire(id: string): ItemView {
    return this.change(id, { retired: true });
  }

  item(id: string): ItemView {
    return this.#read(({ items }) => this.#view(items.get(id), true));
  }

  /** Every item with its estimates, in the order that they came. It first refits, if a quiet bank would. */
  items(options?: { traces?: boolean }): ItemView[] {
    return this.#write((host) => {
      const { traces = false } = chosen(OPTIONS.items, options);
      host.rest();
      return host.items.kept.map((stored) => this.#view(stored, traces));
    });
  }

  /** Records responses. Look at `rejected`: a bad response does not make this throw. With `replace`, a new outcome takes the place of a stored one. */
  respond(responses: LearnerResponse | readonly LearnerResponse[], options?: { replace?: boolean }): Receipt {
    return this.#write((host) => {
      const { replace = false } = chosen(OPTIONS.respond, options);
      const read = readResponses(
        listOf(responses).map((given, index) => this.#identified(given, index)),
        replace,
      );
      const valid = [...read.responses.keys()].filter((index) => read.responses[index]);
      if (valid.length >= IMPORT_RESPONSES) host.imported = true;
      else if (!replace && !host.imported) host.catchUp();
      for (let start = 0; start < valid.length; start += LIMITS.batch) {
        const positions = valid.slice(start, start + LIMITS.batch);
        const part = positions.map((index) => read.responses[index]!);
        host.register(part);
        const intake = new Intake(host.catalogue, host, host.local.sums, part, { replace });
        addVerdicts(
          read.receipt,
          host.commit(() => intake.run()),
          positions,
        );
      }
      return read.receipt;
    });
  }

  /** Has responses stop counting. Look at `rejected` for those that the bank does not have. */
  void(responses: ResponseName | readonly ResponseName[]): VoidReceipt {
    return this.#write((host) => {
      const { names, receipt } = readNames(listOf(responses));
      const positions = [...names.keys()].filter((index) => names[index]);
      const valid = positions.map((index) => names[index]!);
      addVoidVerdicts(
        receipt,
        host.commit(() => voidNamed(host, host.catalogue, valid)),
        positions,
      );
      return receipt;
    });
  }

  /** Every stored response, or those of one learner or to one item, in a form that another bank can take. */
  responses(options?: { learner?: string; item?: string }): LearnerResponse[] {
    return this.#write((host) => {
      const { learner, item } = chosen(OPTIONS.responses, options);
      const { catalogue, learners, versions, log } = host;
      const items = item === undefined ? undefined : new Set([catalogue.numbers.get(item)]);
      const owner = learner === undefined ? undefined : (learners.find(learner)?.serial ?? -1);
      const histories = host.keyHistories(catalogue.corrected.keys());
      return versions.scan(0, log.head, { items, owner }).responses.map((response) => {
        const key = catalogue.answerKey(response.item, catalogue.listings[response.item].revision);
        return responseView(learners.all[response.owner - 1].id, response, key, histories);
      });
    });
  }

  /** Chooses a learner's next item, after recording their last response if it is given. */
  next(given: NextRequest = {}): NextReply {
    return this.#read((host) => {
      const sent = copy(given);
      if (typeof sent === "string") throw new Problem(422, `Name the learner as { learner: ${JSON.stringify(sent)} }.`);
      if (sent?.response) sent.response = this.#identified(sent.response, 0);
      const { learner, request, response } = readTurn(validate(nextRequestSchema, sent));
      const { catalogue, items, random } = host;
      const turn = { learner, request, response, now: this.#timeOf(), random };
      host.register(response ? [response] : [], request);
      const reply = host.commit(() => takeTurn(catalogue, host, host.local.sums, turn));
      if (reply instanceof Problem) throw reply;
      for (const served of request.content ? reply.items : []) {
        const stored = items.find(served.id);
        if (stored) Object.assign(served, items.content(stored.item, stored.listing.revision));
      }
      if (response) reply.ignored = ignoredFields([sent.response]);
      return reply;
    });
  }

  /** The chance of a right answer for each pair, now or at the time `at`. Nothing is stored. */
  predict(pairs: readonly Pair[], moment: { at?: string } = {}): Predictions["predictions"] {
    return this.#read((host) => {
      const valid = listOf(pairs).map((pair, index) => validate(pairSchema, pair, ["pairs", index]));
      return predictions(host, host.catalogue, valid, this.#timeOf(moment)).map((p_correct) => ({ p_correct }));
    });
  }

  /** A learner's ability, and mastery by topic. */
  learner(id: string, moment: { at?: string } = {}): LearnerView {
    return this.#read((host) => learnerView(this.#known(id), host, host.catalogue, this.#timeOf(moment)));
  }

  /** With `topics`, each learner comes with their mastery of every topic. */
  learners(options?: Pick<LearnerQuery, "cohort" | "topics" | "at">): LearnerSummary[] {
    return this.#read(({ learners, cohorts, catalogue }) => {
      const { cohort, topics, ...moment } = chosen(OPTIONS.learners, options);
      const at = this.#timeOf(moment);
      return learners.all
        .filter(({ serial }) => cohort === undefined || cohorts.of(serial).includes(cohort))
        .map((learner) => listedLearner(learner, catalogue, { topics, ...moment }, at));
    });
  }

  learnerHistory(id: string): LearnerHistory {
    return this.#read(({ local, catalogue }) => {
      const learner = this.#known(id);
      return learnerHistory(learner, local.log.transcriptOf(learner.beliefs).entries, catalogue);
    });
  }

  /** Puts a learner in these cohorts, and in no others. */
  setCohorts(id: string, cohorts: readonly string[]): LearnerView {
    this.#write((host) => {
      const names = validate(learnerPatchSchema, copy({ cohorts })).cohorts;
      setCohorts(host, host.catalogue, validate(idSchema, id, ["id"]), names);
    });
    return this.learner(id);
  }

  /** Starts new learners from a known ability, and says how many were new. */
  startLearners(starts: readonly LearnerStart[]): number {
    return this.#write((host) =>
      startLearners(
        host,
        host.catalogue,
        listOf(starts).map((start, index) => validate(learnerStartSchema, start, [index])),
      ),
    );
  }

  /** A test's record, from which its score can be worked out again. */
  session(learner: string, session: string): SessionView {
    return this.#read(({ learners, catalogue, log }) => {
      const found = learners.find(learner);
      const test = found && learners.test(found, session);
      if (!test) throw noSuchSession();
      return sessionView(learner, test, catalogue, log);
    });
  }

  /** Every test's result, or those of the tests with one name. */
  sessions(options?: { session?: string }): SessionSummary[] {
    return this.#read(({ learners, catalogue }) => {
      const { session } = chosen(OPTIONS.sessions, options);
      return learners.all.flatMap((learner) =>
        learners
          .testNames(learner)
          .filter((name) => (session ?? name) === name)
          .sort()
          .map((name) => sessionSummary(learner.id, learners.test(learner, name)!, catalogue)),
      );
    });
  }

  /** Fits the items and the learners afresh from every response. The bank also does this by itself as its log grows. */
  refit(): RefitOutcome {
    return this.#write((host) => host.refit());
  }

  /** The whole bank as plain JSON, for `restoreBank`. */
  snapshot(): Snapshot {
    return this.#write(snapshotOf);
  }

  /** Has `JSON.stringify(bank)` write its snapshot, and not an empty object. */
  toJSON(): Snapshot {
    return this.snapshot();
  }

  #write<Reply>(work: (host: MemoryHost) => Reply): Reply {
    return copy(refusing(() => work(this.#host)));
  }

  /** For work that needs the estimates as they should stand. */
  #read<Reply>(work: (host: MemoryHost) => Reply): Reply {
    this.#host.catchUp();
    return this.#write(work);
  }

  #view(stored: StoredItem, withTraces: boolean): ItemView {
    const { items, model } = this.#host;
    const { item, listing, content } = stored;
    const findings = { ratings: content.ratings, scoring: NOT_READ, flags: [], validated: false };
    const view = itemView(stored, items.answerKey(item, listing.revision), model.describe(item), findings);
    return { ...view, traces: withTraces ? items.traces(item) : undefined };
  }

  #known(id: string): StoredLearner {
    const learner = this.#host.learners.find(id);
    if (!learner) throw noSuchLearner();
    return learner;
  }

  #timeOf(moment?: { at?: string }): number {
    const { at } = chosen(OPTIONS.moment, moment);
    const time = at === undefined ? new Date(this.#clock()).getTime() : Date.parse(at);
    if (Number.isNaN(time)) throw new Problem(422, "clock: it must give a date, or a time in epoch milliseconds.");
    return time;
  }

  /** As the client does, gives an id to a response that has neither an id nor a time. */
  #identified<Given>(given: Given, index: number): Given {
    const { id, at } = (given ?? {}) as Partial<LearnerResponse>;
    if (typeof given !== "object" || given === null || (id ?? at ?? null) !== null) return given;
    return { ...given, id: `~${this.#host.randomState.toString(36)}-${this.#host.log.head}-${index}` };
  }
}

function readOptions(given: BankOptions | Clock = {}): BankOptions {
  return validate(optionsSchema, typeof given === "function" ? { clock: given } : given, ["options"]);
}

function chosen<Options>(schema: z.ZodType<Options>, given: unknown): Options {
  return validate(schema, copy(given) ?? {}, ["options"]);
}

/** As it would arrive over the wire, so that a date is its text and a field that is undefined is left out. */
function copy<Value>(value: Value): Value {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as Value);
}

function listOf(given: unknown): unknown[] {
  return [given].flat().map(copy);
}

/** Turns a refusal into the error that the client throws. */
function refusing<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof Problem ? new ItemwiseError(error.problemStatus, error.message) : error;
  }
}
