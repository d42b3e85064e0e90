/**
 * An item's scoring job, as a state machine. Nothing else changes a job.
 *
 *   submitted ─► queued ── read ─► scored
 *                  ▲  └─── read ─► solving ◄─► waiting ─► failed
 *                  └──── replied ─────┴───────────┴─────────┘
 */
import { backOff } from "../../pacing.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { Rating } from "../../records/item.ts";
import type { SolverConsensus } from "../features/solver-answer.ts";
import type { PriorEstimate } from "../priors/prior.ts";
import { SLOW_ATTEMPTS, type Fault } from "../traces/requests.ts";
import { raterName, type Rater, type Solver } from "../traces/prompts.ts";

/** What an item can teach the predictor, beside its responses. It is stored, so the numbers stay. */
export const enum Teaches {
  /** It has not been read, so not even those. */
  nothing = 0,
  responses = 1,
  /** It has a label, a facility or parameters. */
  label = 2,
  /** It has ratings, which show their raters' scales. */
  ratings = 3,
}

/** What the inference Worker made of an item. */
export interface Assessment extends PriorEstimate {
  traces: number;
  picture: boolean;
  consensus?: SolverConsensus;
  /** Who should be asked next, if anything is worth its tokens, and how many the reply may take. */
  solver?: Solver | Rater;
  maxTokens?: number;
}

/** `due` is a job's place in line, as a time, or when it may be tried again. It is null when there is nothing to do. */
type Stage =
  | { state: "queued"; due: number }
  | { state: "solving" | "waiting"; due: number; solver: Solver | Rater }
  | { state: "failed"; due: number | null }
  | { state: "scored"; due: null };

/** With the latest assessment of the item. The prior itself is in the item's listing. */
export type Job = Stage &
  Partial<Omit<Assessment, "prior">> & {
    item: number;
    teaches: Teaches;
    /** Rises when the job starts over, so that an assessment of older content is dropped. */
    edition: number;
    /** Hashes of all that scoring reads but the traces, and of what a solver sees. */
    digest: number;
    question: number;
    tokens: number;
    /** Attempts at the next request that have failed, and how many of those ran out of time. */
    failures: number;
    timeouts?: number;
    /** The ratings that the reasoner gave, and the names of all raters that were asked. */
    ratings?: Rating[];
    asked?: string[];
    detail?: string;
    scoredAt?: string;
    /** The last prior from before any response. */
    forecast?: Belief;
  };

export interface Failure {
  fault: Fault;
  detail: string;
  retryAfterMs?: number;
}

export type JobEvent =
  /** The item was saved with something new to read. */
  | { type: "submitted"; digest: number; question: number }
  | { type: "read"; edition: number; assessment: Omit<Assessment, "prior">; teaches: Teaches }
  | { type: "unreadable"; edition: number; detail: string }
  /** The item has a new prior. `forecast` is set, if only to null, while nobody has answered it. */
  | { type: "predicted"; estimate: Omit<PriorEstimate, "prior">; forecast?: Belief | null }
  | { type: "charged"; tokens: number }
  | { type: "traced" }
  /** `value` is undefined if the reply held no rating. */
  | { type: "rated"; rater: Rater; value: number | undefined }
  | ({ type: "refused" } & Failure)
  /** The day's tokens are spent. */
  | { type: "postponed" }
  /** Nothing more will be asked for, and the item keeps the prior that it has. */
  | { type: "ended"; detail?: string };

export interface Transition {
  job: Job;
  /** The webhook event that reports it. */
  news?: "item.scored" | "item.failed";
}

/** A busy endpoint fails the job after so many attempts, half a minute. It is still tried, ever less often, for a day. */
const FAILING_ATTEMPTS = 6;
const MOST_ATTEMPTS = 36;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 3_600_000;
const LONGEST_RETRY_AFTER_MS = 86_400_000;
const RETRY_ADVICE = "Once that is put right, POST /v1/banks/{bank}/scoring tries again.";

export const isRater = (asked: Solver | Rater): asked is Rater => "guided" in asked;

export function newJob(item: number, now: number): Job {
  return {
    item,
    state: "queued",
    due: now,
    teaches: Teaches.nothing,
    edition: 0,
    digest: 0,
    question: 0,
    tokens: 0,
    failures: 0,
  };
}

const requeued = (job: Job, due: number): Job => ({
  ...job,
  state: "queued",
  due,
  edition: job.edition + 1,
  failures: 0,
  timeouts: undefined,
  detail: undefined,
});

const ended = (job: Job, detail?: string): Transition => ({
  job: { ...job, state: "scored", due: null, solver: undefined, detail },
  news: "item.scored",
});

function rated(job: Job, rater: Rater, value: number | undefined, now: number): Transition {
  const by = raterName(rater);
  const ratings = value === undefined ? job.ratings : [...(job.ratings ?? []), { by, value }];
  return { job: requeued({ ...job, ratings, asked: [...(job.asked ?? []), by] }, job.due ?? now) };
}

function refused(job: Job, { fault, detail, retryAfterMs = 0 }: Failure, now: number): Transition {
  const { solver } = job;
  if (job.state === "queued" || job.due === null || !solver) return { job };
  const failures = job.failures + 1;
  const timeouts = (job.timeouts ?? 0) + Number(fault === "slow");
  const passing = fault === "busy" || (fault === "slow" && timeouts < SLOW_ATTEMPTS);
  // The item goes without this rating, and may still get a trace.
  if (isRater(solver) && !passing && fault !== "setup") return rated(job, solver, undefined, now);

  const cause = `${detail.replace(/\.$/, "")}.${fault === "slow" ? " Raise ITEMWISE_REASONER_TIMEOUT if the model needs longer." : ""}`;
  const failed = !passing || failures >= FAILING_ATTEMPTS;
  if (failed && job.traces)
    return ended(job, `A ${isRater(solver) ? "rating" : "further trace"} could not be had. ${cause}`);
  const wait = Math.max(
    backOff(job.failures, FIRST_WAIT_MS, LONGEST_WAIT_MS),
    Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS),
  );
  const tried = { ...job, solver, failures, timeouts, due: now + wait };
  const retry = `${cause} The next attempt is at ${new Date(tried.due).toISOString()}.`;
  if (!failed) return { job: { ...tried, state: "waiting", detail: retry } };
  const sequel =
    passing && failures < MOST_ATTEMPTS ? { detail: retry } : { due: null, detail: `${cause} ${RETRY_ADVICE}` };
  return { job: { ...tried, state: "failed", ...sequel }, news: job.state === "failed" ? undefined : "item.failed" };
}

/** Whether an assessment of this edition is still wanted. */
export const awaitsAssessment = (job: Job, edition: number): job is Job & { state: "queued" } =>
  job.state === "queued" && job.edition === edition;

/** The job after the event. An event that has been overtaken gives back the same job. */
export function advance(job: Job, event: JobEvent, now: number): Transition {
  switch (event.type) {
    case "submitted": {
      const { digest, question } = event;
      const forgotten = question === job.question ? {} : { ratings: undefined, asked: undefined };
      return { job: requeued({ ...job, ...forgotten, digest, question, consensus: undefined }, now) };
    }
    case "read": {
      if (!awaitsAssessment(job, event.edition)) return { job };
      const { solver, consensus } = event.assessment;
      const read = {
        ...job,
        ...event.assessment,
        consensus,
        teaches: event.teaches,
        scoredAt: new Date(now).toISOString(),
      };
      return solver ? { job: { ...read, state: "solving", solver } } : ended(read);
    }
    case "unreadable":
      if (!awaitsAssessment(job, event.edition)) return { job };
      return { job: { ...job, state: "failed", due: null, detail: `${event.detail}.` }, news: "item.failed" };
    case "predicted": {
      const forecast = event.forecast === undefined ? job.forecast : (event.forecast ?? undefined);
      return { job: { ...job, ...event.estimate, forecast } };
    }
    case "charged":
      return { job: { ...job, tokens: job.tokens + event.tokens } };
    case "traced":
      return { job: requeued(job, job.due ?? now) };
    case "rated":
      return rated(job, event.rater, event.value, now);
    case "refused":
      return refused(job, event, now);
    case "postponed": {
      if (job.state !== "solving") return { job };
      const detail = "The day's tokens are spent. It goes on at midnight UTC, or once daily_tokens is raised.";
      // It keeps its place in line, and its prior so far is announced.
      return { job: { ...job, state: "waiting", detail }, news: "item.scored" };
    }
    case "ended":
      return ended(job, event.detail);
  }
}
