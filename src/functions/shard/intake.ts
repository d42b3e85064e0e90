import { EVIDENCE_WIDTH } from "../../calibration/evidence.ts";
import { newLearner } from "../../calibration/learner.ts";
import { respond } from "../../engine/engine.ts";
import type { ResponseCheck } from "../../api/responses.ts";
import { grade, hasKey, optionsChosen, type AnswerKey } from "../../records/grading.ts";
import { hash53 } from "../../records/hash.ts";
import { LIMITS } from "../../records/limits.ts";
import { repeatNumber } from "../../formats/number-repeats.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import type { LearnerResponse } from "../../records/response.ts";
import { recordAnswer } from "../../selection/session.ts";
import { revisionKey, type Catalogue } from "./catalogue.ts";
import type { Identity } from "./history.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { Log, LogRecord } from "./log.ts";
import type { StoredLearner } from "./stored-learner.ts";

export interface Refusal {
  status: 403 | 409 | 422;
  detail: string;
}

/** The score of a response that was accepted, or else why it was not. */
export type Verdict = number | "duplicate" | Refusal;

export interface IntakeOptions {
  /** Takes only answers to items that the learner was served and has not answered. */
  servedOnly?: boolean;
  /** When responses without an `at` were given, if that is known. */
  now?: number;
}

/** A response that will be taken, with its score. */
interface Admitted {
  score: number;
  chosen?: number[];
  identity: Identity;
  at: number;
  learner?: StoredLearner;
}

/** Takes one batch of responses into a shard: drops duplicates, grades, updates learners, and appends to the log. */
export class Intake {
  private readonly evidence: Float64Array;
  private readonly owners: number[] = [];
  private readonly records: LogRecord[] = [];

  constructor(
    private readonly catalogue: Catalogue,
    private readonly learners: LearnerStore,
    private readonly log: Log,
    private readonly sums: Float64Array,
    private readonly responses: LearnerResponse[],
    private readonly options: IntakeOptions,
  ) {
    this.evidence = new Float64Array(responses.length * EVIDENCE_WIDTH);
  }

  /** Call it in a transaction, with every item registered and `keysFor` fetched. */
  run(): Verdict[] {
    const verdicts = this.responses.map((response) => this.take(response));
    this.log.append({ evidence: this.evidence, owners: this.owners, records: this.records });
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
      return { status: admitted.learner?.history.has(admitted.identity.item) ? "repeat" : "new" };
    });
  }

  private admit(response: LearnerResponse): Admitted | "duplicate" | Refusal {
    const { catalogue, learners, options } = this;
    const item = catalogue.numbers.get(response.item);
    if (item === undefined) {
      return options.servedOnly
        ? NOT_SERVED
        : {
            status: 422,
            detail: `item: it is new, and a bank holds at most ${LIMITS.itemsPerBank}. Use another bank.`,
          };
    }
    const at = response.at === undefined ? NaN : Date.parse(response.at);
    const identity = identify(response, item, at);
    const learner = learners.find(response.learner);
    const match = learner?.history.match(identity) ?? "none";
    if (match === "conflict") return conflict(response);
    if (match === "duplicate" || learners.erasures.hadResponse(response.learner, identity.idKey || identity.atKey))
      return "duplicate";
    if (options.servedOnly && learner?.servedRevision(item) === undefined) return NOT_SERVED;
    if (learner && learner.history.count >= LIMITS.responsesPerLearner)
      return {
        status: 422,
        detail: `learner: one learner can have at most ${LIMITS.responsesPerLearner} responses in a bank.`,
      };
    const marked = this.mark(response, item, learner);
    return "status" in marked ? marked : { score: marked.score, chosen: marked.chosen, identity, at, learner };
  }

  private take(response: LearnerResponse): Verdict {
    const { catalogue, learners, options } = this;
    const admitted = this.admit(response);
    if (admitted === "duplicate" || "status" in admitted) return admitted;
    const { score, chosen, learner: found } = admitted;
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
    };
    const outbox = { evidence: this.evidence, offset: this.records.length * EVIDENCE_WIDTH, sums: this.sums };
    const memory = respond(catalogue, learner, observation, outbox);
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
      this.catalogue.answerKeys.get(revisionKey(item, revision))!,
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

const NO_KEY: Refusal = {
  status: 422,
  detail: "answer: this item has no key to grade it by. Submit the item with its answer, or send a score.",
};

const NOT_SERVED: Refusal = {
  status: 403,
  detail: "item: a learner token can answer only an item that it was served, and once.",
};

/** The revision of an item that a learner saw, and the current one. */
export function revisionsFor(catalogue: Catalogue, item: number, learner?: StoredLearner): number[] {
  const { revision } = catalogue.listings[item];
  return [learner?.servedRevision(item) ?? revision, revision];
}

function identify(response: LearnerResponse, item: number, at: number): Identity {
  const score = response.graded_by_key && response.answer !== undefined ? undefined : scoreOf(response);
  return {
    item,
    idKey: response.id === undefined ? 0 : hash53(response.id, 2 * item) || 1,
    atKey: Number.isNaN(at) ? 0 : hash53(String(at), 2 * item + 1) || 1,
    // Scores run from 0 to 1, so a hash of 2 or more cannot be taken for one.
    outcome: score ?? Math.max(2, hash53(response.answer!)),
    nth: repeatNumber(response),
  };
}

function conflict({ id }: LearnerResponse): Refusal {
  const field = id === undefined ? "at" : "id";
  return {
    status: 409,
    detail: `${field}: conflict with a stored response that has this learner, item and ${field} but another outcome. The first stands; give a new attempt its own id.`,
  };
}
