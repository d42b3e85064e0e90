import { EVIDENCE_WIDTH, evidenceView } from "../calibration/evidence.ts";
import { aidOf, newLearner } from "../calibration/learner.ts";
import { respond } from "./engine.ts";
import type { Refusal, Verdict } from "../api/reading.ts";
import type { ResponseCheck } from "../api/responses.ts";
import { grade, hasKey, optionsChosen, type AnswerKey } from "../records/grading.ts";
import { LIMITS } from "../records/limits.ts";
import { modulatedMarks, scoreOf } from "../records/outcome.ts";
import type { LearnerResponse } from "../records/response.ts";
import { recordAnswer } from "../selection/session.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Replacement } from "./corrections.ts";
import { identify, type Identity } from "./history.ts";
import type { Learners } from "./learners.ts";
import type { Log, LogRecord } from "./log.ts";
import type { StoredLearner } from "./stored-learner.ts";
import type { LearnerStores } from "./stores.ts";

export interface IntakeOptions {
  /** Takes only answers to items that the learner was served and has not answered. */
  servedOnly?: boolean;
  /** When responses without an `at` were given, if that is known. */
  now?: number;
  /** A response takes the place of a stored one that has another outcome, or is void. */
  replace?: boolean;
}

/** A response that will be taken, with its score. */
interface Admitted {
  score: number;
  chosen?: number[];
  identity: Identity;
  at: number;
  learner?: StoredLearner;
  /** Where the response that it replaces was logged. */
  replaces?: number;
}

/** Takes one batch of responses: drops duplicates, grades, updates learners, and appends to the log. */
export class Intake {
  private readonly evidence: Float64Array;
  private readonly owners: number[] = [];
  private readonly records: LogRecord[] = [];
  private readonly replacing: [LearnerResponse, Admitted][] = [];
  private readonly learners: Learners;
  private readonly log: Log;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly stores: LearnerStores,
    private readonly sums: Float64Array,
    private readonly responses: LearnerResponse[],
    private readonly options: IntakeOptions,
  ) {
    ({ learners: this.learners, log: this.log } = stores);
    this.evidence = new Float64Array(responses.length * EVIDENCE_WIDTH);
  }

  /** Call it in a transaction, with every item registered and the keys of `revisionsFor` at hand. */
  run(): Verdict[] {
    const verdicts = this.responses.map((response) => this.take(response));
    this.log.append({ evidence: this.evidence, owners: this.owners, records: this.records });
    if (this.replacing.length > 0) this.stores.corrections.replace(this.replacements());
    this.enrol(verdicts);
    return verdicts;
  }

  /** What `run` would do with each response, were it the only one. */
  check(): ResponseCheck[] {
    return this.responses.map((response) => {
      if (!this.catalogue.numbers.has(response.item))
        return scoreOf(response) === undefined ? { status: "refused", detail: NO_KEY.detail } : { status: "new" };
      const admitted = this.admit(response);
      if (admitted === "duplicate") return { status: admitted };
      if ("status" in admitted)
        return { status: admitted.status === 409 ? "conflict" : "refused", detail: admitted.detail };
      if (admitted.replaces) return { status: "conflict" };
      return { status: admitted.learner?.history.has(admitted.identity.item) ? "repeat" : "new" };
    });
  }

  private admit(response: LearnerResponse): Admitted | "duplicate" | Refusal {
    const { catalogue, learners, options } = this;
    const item = catalogue.numbers.get(response.item);
    if (item === undefined) {
      return options.servedOnly
        ? NOT_SERVED
        : { status: 422, detail: "item: it is new, and the bank has as many items as it can hold. Use another bank." };
    }
    const at = response.at === undefined ? NaN : Date.parse(response.at);
    const identity = identify(response, item, at);
    const learner = learners.find(response.learner);
    const match = learner?.history.match(identity) ?? "none";
    if (options.replace && (match === "conflict" || match === "void")) {
      const marked = this.mark(response, item, learner);
      return "status" in marked
        ? marked
        : { ...marked, identity, at, learner, replaces: learner!.history.originOf(identity) };
    }
    if (match === "conflict") return conflict(response);
    if (match !== "none" || learners.hadErased(response.learner, identity.idKey || identity.atKey)) return "duplicate";
    if (options.servedOnly && !this.mayAnswer(learner, item)) return NOT_SERVED;
    if (learner && learner.history.count >= LIMITS.responsesPerLearner)
      return {
        status: 422,
        detail: `learner: one learner can have at most ${LIMITS.responsesPerLearner} responses in a bank.`,
      };
    const marked = this.mark(response, item, learner);
    return "status" in marked ? marked : { score: marked.score, chosen: marked.chosen, identity, at, learner };
  }

  /** A token answers what it was served. In practice it may also try again at its latest item, until that is right. */
  private mayAnswer(learner: StoredLearner | undefined, item: number): boolean {
    if (!learner || learner.servedRevision(item) !== undefined) return learner !== undefined;
    const tries = learner.recent.length - 1 - learner.recent.findLastIndex((other) => other !== item);
    const missed = learner.beliefs.lastScore < 1;
    return this.catalogue.settings.mode === "practice" && missed && tries > 0 && tries < LIMITS.tokenAttempts;
  }

  private take(response: LearnerResponse): Verdict {
    const { catalogue, learners, options } = this;
    const admitted = this.admit(response);
    if (admitted === "duplicate" || "status" in admitted) return admitted;
    const { score, chosen, learner: found } = admitted;
    if (admitted.replaces) {
      found!.history.setOutcome(admitted.identity.item, admitted.replaces, admitted.identity.outcome);
      this.replacing.push([response, admitted]);
      return "replaced";
    }
    // Only now, so that two answers in one millisecond are not taken for one.
    const stamp = response.at === undefined ? options.now : undefined;
    const at = stamp ?? admitted.at;
    const identity = stamp === undefined ? admitted.identity : identify(response, admitted.identity.item, stamp);
    const { item } = identity;
    const learner = found ? learners.touch(found) : learners.create(response.learner, newLearner(catalogue.values));
    const observation = {
      item,
      score,
      marks: modulatedMarks(response, score),
      timeMs: response.time_ms !== undefined && response.time_ms > 0 ? response.time_ms : NaN,
      at,
      option: chosen?.length === 1 ? chosen[0] : -1,
      keyRevision: catalogue.listings[item].keyRevision,
      aid: aidOf(response),
    };
    const outbox = { evidence: this.evidence, offset: this.records.length * EVIDENCE_WIDTH, sums: this.sums };
    const { memory } = respond(catalogue, learner, observation, outbox);
    learner.history.add(identity, this.log.head + this.records.length + 1, memory);
    learner.close(item);

    const { learner: _, ...fields } = response;
    const record: LogRecord = fields;
    if (stamp !== undefined) record.at = new Date(stamp).toISOString();
    if (chosen?.length) record.chosen = chosen;
    if (learner.test && (catalogue.settings.mode === "assessment" || record.session !== undefined))
      this.answerInTest(learner, record, item, score);
    this.owners.push(learner.serial);
    this.records.push(record);
    return score;
  }

  private enrol(verdicts: Verdict[]): void {
    let enrolled: Map<string, string> | undefined;
    for (const [index, { learner, cohort }] of this.responses.entries()) {
      if (cohort === undefined || typeof verdicts[index] !== "number" || enrolled?.get(learner) === cohort) continue;
      this.stores.cohorts.enrol(this.learners.find(learner)!.serial, cohort);
      (enrolled ??= new Map()).set(learner, cohort);
    }
  }

  /** The outcome is wholly the new one. The id, the date and the test stay, as does what the new response leaves out. */
  private replacements(): Replacement[] {
    const origins = new Set(this.replacing.map(([, { replaces }]) => replaces!));
    const stored = new Map(this.stores.versions.at([...origins]).map((old) => [old.origin, old]));
    return this.replacing.map(([{ learner: _, ...given }, { replaces, score, chosen }]) => {
      const old = stored.get(replaces!)!;
      const { id, at, session, scored } = old.record!;
      const record: LogRecord = { ...old.record, ...NO_OUTCOME, ...given, id, at, session, scored };
      if (chosen?.length) record.chosen = chosen;
      const evidence = old.evidence.slice();
      const row = evidenceView().seek(evidence);
      row.score = score;
      row.marks = modulatedMarks(given, score);
      row.option = chosen?.length === 1 ? chosen[0] : -1;
      row.keyRevision = this.catalogue.listings[old.item].keyRevision;
      if (record.time_ms !== old.record!.time_ms) [row.timeMs, row.slowness] = [Math.max(0, record.time_ms!), 0];
      return { origin: old.origin, owner: old.owner, record, evidence };
    });
  }

  /** An answer names an option of the revision that was served, and is marked by the key as it stands. */
  private mark(
    response: LearnerResponse,
    item: number,
    learner?: StoredLearner,
  ): { score: number; chosen?: number[] } | Refusal {
    const { answer } = response;
    const given = scoreOf(response);
    if (answer === undefined) return { score: given! };
    const [served, current] = revisionsFor(this.catalogue, item, learner).map((revision): AnswerKey =>
      this.catalogue.answerKey(item, revision),
    );
    const { options } = served.options.length > 0 ? served : current;
    const chosen = optionsChosen(options, answer);
    if (given !== undefined && !(response.graded_by_key && hasKey(current))) return { score: given, chosen };
    if (!hasKey(current)) return NO_KEY;
    if (chosen.length === 0 && served.options.length > 0 && current.accepted.length === 0) {
      const keys = served.options.map(({ key }) => key).join(", ");
      return { status: 422, detail: `answer: it is none of the item's options. Send one of ${keys}, or omitted.` };
    }
    // Once the options have been taken away, only the key that went with them can mark a choice.
    const key = chosen.length > 0 && current.options.length === 0 && hasKey(served) ? served : current;
    return { score: grade(key, answer, chosen), chosen };
  }

  private answerInTest(learner: StoredLearner, record: LogRecord, item: number, score: number): void {
    const test =
      record.session === undefined
        ? this.learners.testAwaiting(learner, item)
        : this.learners.test(learner, record.session);
    if (!test) return;
    if (recordAnswer(test, item, score)) {
      if (record.answer !== undefined)
        test.items.find((served) => served.item === item)!.entry = this.log.head + this.records.length + 1;
      Object.assign(record, { session: test.name, scored: true });
    }
    this.learners.saveTest(learner, test);
  }
}

const OUTCOME_FIELDS = "score correct marks max_marks min_marks answer omitted graded_by_key chosen".split(" ");
const NO_OUTCOME = Object.fromEntries(OUTCOME_FIELDS.map((field) => [field, undefined]));

const NO_KEY: Refusal = {
  status: 422,
  detail: "answer: this item has no key to grade it by. Submit the item with its answer, or send a score.",
};

const NOT_SERVED: Refusal = {
  status: 403,
  detail:
    "item: a learner token can answer only an item that it was served, and once. In practice it can try its latest again after a miss.",
};

/** The revision of an item that a learner saw, and the current one. */
export function revisionsFor(catalogue: Catalogue, item: number, learner?: StoredLearner): number[] {
  const { revision } = catalogue.listings[item];
  return [learner?.servedRevision(item) ?? revision, revision];
}

function conflict({ id }: LearnerResponse): Refusal {
  const field = id === undefined ? "at" : "id";
  return {
    status: 409,
    detail: `${field}: conflict with a stored response that has this learner, item and ${field} but another outcome. The first stands; give a new attempt its own id, or correct it with replace.`,
  };
}
