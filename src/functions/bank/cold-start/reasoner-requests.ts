import { Problem } from "../../../api/problem.ts";
import type { BankScoring } from "../../../api/scoring.ts";
import { isRater, type Job } from "../../../coldstart/scoring/job.ts";
import { charge, DAY_MS, ratingCost, spendingAt, type Spending } from "../../../coldstart/scoring/spending.ts";
import { ratingIn, ratingPrompt, solverPrompt, type Rater, type Solver } from "../../../coldstart/traces/prompts.ts";
import { reservedTokens } from "../../../coldstart/traces/requests.ts";
import { REASONER_DEFAULTS } from "../../../inference/reasoner/defaults.ts";
import type { ChatRequest } from "../../../inference/reasoner/endpoint.ts";
import type { Item } from "../../../records/item.ts";
import { LIMITS } from "../../../records/limits.ts";
import type { Settings } from "../../../records/settings.ts";
import type { Env } from "../../env.ts";
import type { Reply } from "../../inference/protocol.ts";
import { Facts } from "../../storage.ts";
import type { ColdStartHost } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { TrainingSet } from "./training-set.ts";
import { isMeasured } from "./job-view.ts";

const DEFAULT_CEILING = 100_000_000;

/** The most that any bank may spend in a day. The endpoint's bill is the operator's, so no key can raise it. */
export function tokenCeiling({ ITEMWISE_MAX_DAILY_TOKENS: given = "" }: Env): number {
  if (given === "") return DEFAULT_CEILING;
  // A ceiling that cannot be read allows nothing.
  return /^\d+$/.test(String(given).trim()) ? Number(given) : 0;
}

export function checkDailyTokens(env: Env, { daily_tokens = 0 }: Partial<Settings>): void {
  const ceiling = tokenCeiling(env);
  if (daily_tokens <= ceiling) return;
  const fix = "Its operator can set ITEMWISE_MAX_DAILY_TOKENS to a larger whole number.";
  throw new Problem(422, `daily_tokens: this server allows a bank at most ${ceiling}. ${fix}`);
}

/** The parts of a bank's cold start that this one uses. */
interface Host {
  bank: ColdStartHost;
  jobs: Jobs;
  trainingSet: TrainingSet;
}

/** What a request is for. It comes back with the reply. */
export interface SentRequest {
  item: number;
  /** The hash of the text that was asked about. */
  question: number;
  solver: Solver | Rater;
  /** The most tokens that it can cost. */
  reserved: number;
}

export interface OutgoingRequest {
  info: SentRequest;
  request: ChatRequest;
}

const JOBS_AT_ONCE = 32;

/** Starts requests for traces and ratings within the day's budget, and tells the jobs of each reply. */
export class ReasonerRequests {
  private readonly facts: Facts<{ spending: Spending }>;
  /** The budget that the first job in line did not fit, and the day on which it did not. */
  private exhausted: { day: number; budget: number } | undefined;

  constructor(
    private readonly cold: Host,
    sql: SqlStorage,
    private readonly ceiling: number,
  ) {
    this.facts = new Facts(sql);
  }

  get budget(): number {
    return Math.min(this.cold.bank.settings.daily_tokens, this.ceiling);
  }

  get ratingCost(): number {
    return ratingCost(this.spending());
  }

  tokens(): BankScoring["tokens"] {
    const { today, total } = this.spending();
    return { today, daily_budget: this.budget, total };
  }

  /** When `start` next has something to do. */
  nextDue(): number {
    const { jobs } = this.cold;
    const opens = this.exhausted?.budget === this.budget ? (this.exhausted.day + 1) * DAY_MS : 0;
    return Math.min(
      jobs.nextDue("solving"),
      Math.max(opens, Math.min(jobs.nextDue("waiting"), jobs.nextDue("failed"))),
    );
  }

  /** Up to `count` requests to send. Each must fit the budget at its largest cost, beside those that are `underWay`. */
  start(count: number, underWay: SentRequest[]): OutgoingRequest[] {
    const { cold, budget } = this;
    const { day, today } = this.spending();
    const due = (["solving", "waiting", "failed"] as const)
      .flatMap((state) => cold.jobs.due(state, Date.now(), JOBS_AT_ONCE))
      .filter(({ item }) => !underWay.some((one) => one.item === item))
      .sort((a, b) => a.due! - b.due!);
    let left = underWay.reduce((rest, { reserved }) => rest - reserved, budget - today);
    const started: OutgoingRequest[] = [];
    this.exhausted = undefined;
    for (const job of due) {
      if (started.length === count) break;
      const { content } = cold.bank.items.at(job.item);
      const request = this.requestFor(job, content);
      const { reserved } = request.info;
      if (content.retired || isMeasured(cold.bank.model.describe(job.item))) cold.jobs.apply(job, { type: "ended" });
      else if (reserved > budget)
        cold.jobs.apply(job, { type: "ended", detail: `daily_tokens is ${budget}, too few for a trace of this item.` });
      else if ((left -= reserved) >= 0) started.push(request);
      else break;
    }
    if (left < 0 && underWay.length + started.length === 0) {
      this.exhausted = { day, budget };
      for (const job of cold.jobs.due("solving", Date.now(), JOBS_AT_ONCE)) cold.jobs.apply(job, { type: "postponed" });
    }
    return started;
  }

  receive({ item, question, solver }: SentRequest, { tokens, ...reply }: Reply): void {
    const { cold } = this;
    const answered = "fault" in reply ? undefined : isRater(solver) ? "rating" : "trace";
    this.facts.set("spending", charge(this.spending(), tokens, answered));
    const job = cold.jobs.get(item)!;
    const charged = { type: "charged", tokens } as const;
    if (job.question !== question || cold.bank.items.traces(item)?.length) return cold.jobs.apply(job, charged);
    if ("fault" in reply) return cold.jobs.apply(job, charged, { type: "refused", ...reply });
    if (isRater(solver))
      return cold.jobs.apply(job, charged, { type: "rated", rater: solver, value: ratingIn(reply.trace) });
    const traces = [...(cold.jobs.generated(item) ?? []), { ...reply.trace, profile: solver.profile }];
    if (new TextEncoder().encode(JSON.stringify(traces)).length > LIMITS.itemBytes)
      return cold.jobs.apply(job, charged, { type: "ended", detail: "A trace was too long to keep." });
    cold.jobs.setGenerated(item, traces);
    cold.jobs.apply(job, charged, { type: "traced" });
  }

  private requestFor({ item, question, solver: asked, maxTokens: allowed }: Job, content: Item): OutgoingRequest {
    const solver = asked!;
    const prompt = isRater(solver)
      ? ratingPrompt(content, solver.guided ? this.cold.trainingSet.exemplars() : [])
      : solverPrompt(content, solver.profile);
    const maxTokens = Math.min(allowed ?? REASONER_DEFAULTS.maxTokens, Math.floor(this.budget / 2));
    const request = { model: solver.model, prompt, maxTokens };
    return { info: { item, question, solver, reserved: reservedTokens(request) }, request };
  }

  private spending(): Spending {
    return spendingAt(this.facts.get("spending"), Date.now());
  }
}
