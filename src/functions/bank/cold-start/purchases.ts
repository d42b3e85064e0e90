import { isRater, type Job } from "../../../coldstart/scoring/job.ts";
import { charge, DAY_MS, ratingPrice, spendingAt, type Spending } from "../../../coldstart/scoring/spending.ts";
import { reservedTokens } from "../../../coldstart/traces/estimated-tokens.ts";
import type { Solver } from "../../../coldstart/traces/profiles.ts";
import { ratingIn, ratingPrompt, type Rater } from "../../../coldstart/traces/rating-prompt.ts";
import { solverPrompt } from "../../../coldstart/traces/solver-prompt.ts";
import type { BankScoring } from "../../../api/scoring.ts";
import { REASONER_DEFAULTS } from "../../../inference/reasoner/defaults.ts";
import type { ChatRequest } from "../../../inference/reasoner/endpoint.ts";
import type { Item } from "../../../records/item.ts";
import { LIMITS } from "../../../records/limits.ts";
import type { Reply } from "../../inference/protocol.ts";
import { Facts } from "../../storage.ts";
import type { ColdStart } from "./cold-start.ts";
import { isMeasured } from "./measured.ts";

/** What a request is for. It comes back with the reply. */
export interface Ticket {
  item: number;
  /** The hash of the text that was asked about. */
  question: number;
  solver: Solver | Rater;
  /** The most tokens that it can cost. */
  reserved: number;
}

export interface Order {
  ticket: Ticket;
  request: ChatRequest;
}

const JOBS_AT_ONCE = 32;

/** Orders traces and ratings within the day's budget, and tells the jobs of each reply. */
export class Purchases {
  private readonly facts: Facts<{ spending: Spending }>;
  /** The budget that the first job in line did not fit, and the day on which it did not. */
  private exhausted: { day: number; budget: number } | undefined;

  constructor(
    private readonly cold: ColdStart,
    sql: SqlStorage,
    private readonly ceiling: number,
  ) {
    this.facts = new Facts(sql);
  }

  get budget(): number {
    return Math.min(this.cold.bank.settings.daily_tokens, this.ceiling);
  }

  get ratingPrice(): number {
    return ratingPrice(this.spending());
  }

  tokens(): BankScoring["tokens"] {
    const { today, total } = this.spending();
    return { today, daily_budget: this.budget, total };
  }

  /** When `order` next has something to do. */
  nextDue(): number {
    const { jobs } = this.cold;
    const opens = this.exhausted?.budget === this.budget ? (this.exhausted.day + 1) * DAY_MS : 0;
    return Math.min(
      jobs.nextDue("solving"),
      Math.max(opens, Math.min(jobs.nextDue("waiting"), jobs.nextDue("failed"))),
    );
  }

  /** Up to `count` requests to send. Each must fit the budget at its dearest, beside those that are `underWay`. */
  order(count: number, underWay: Ticket[]): Order[] {
    const { cold, budget } = this;
    const { day, today } = this.spending();
    const due = (["solving", "waiting", "failed"] as const)
      .flatMap((state) => cold.jobs.due(state, Date.now(), JOBS_AT_ONCE))
      .filter(({ item }) => !underWay.some((one) => one.item === item))
      .sort((a, b) => a.due! - b.due!);
    let left = underWay.reduce((rest, { reserved }) => rest - reserved, budget - today);
    const orders: Order[] = [];
    this.exhausted = undefined;
    for (const job of due) {
      if (orders.length === count) break;
      const { content } = cold.bank.items.at(job.item);
      const order = this.orderFor(job, content);
      const { reserved } = order.ticket;
      if (content.retired || isMeasured(cold.bank.model.describe(job.item))) cold.apply(job, { type: "ended" });
      else if (reserved > budget)
        cold.apply(job, { type: "ended", detail: `daily_tokens is ${budget}, too few for a trace of this item.` });
      else if ((left -= reserved) >= 0) orders.push(order);
      else break;
    }
    if (left < 0 && underWay.length + orders.length === 0) {
      this.exhausted = { day, budget };
      for (const job of cold.jobs.due("solving", Date.now(), JOBS_AT_ONCE)) cold.apply(job, { type: "postponed" });
    }
    return orders;
  }

  receive({ item, question, solver }: Ticket, { tokens, ...reply }: Reply): void {
    const { cold } = this;
    const bought = "fault" in reply ? undefined : isRater(solver) ? "rating" : "trace";
    this.facts.set("spending", charge(this.spending(), tokens, bought));
    const job = cold.jobs.get(item)!;
    const charged = { type: "charged", tokens } as const;
    if (job.question !== question || cold.bank.items.traces(item)?.length) return cold.apply(job, charged);
    if ("fault" in reply) return cold.apply(job, charged, { type: "refused", ...reply });
    if (isRater(solver))
      return cold.apply(job, charged, { type: "rated", rater: solver, value: ratingIn(reply.trace) });
    const traces = [...(cold.jobs.bought(item) ?? []), { ...reply.trace, profile: solver.profile }];
    if (new TextEncoder().encode(JSON.stringify(traces)).length > LIMITS.itemBytes)
      return cold.apply(job, charged, { type: "ended", detail: "A trace was too long to keep." });
    cold.jobs.setBought(item, traces);
    cold.apply(job, charged, { type: "traced" });
  }

  private orderFor({ item, question, solver: asked, maxTokens: allowed }: Job, content: Item): Order {
    const solver = asked!;
    const prompt = isRater(solver)
      ? ratingPrompt(content, solver.guided ? this.cold.trainingSet.exemplars() : [])
      : solverPrompt(content, solver.profile);
    const maxTokens = Math.min(allowed ?? REASONER_DEFAULTS.maxTokens, Math.floor(this.budget / 2));
    const request = { model: solver.model, prompt, maxTokens };
    return { ticket: { item, question, solver, reserved: reservedTokens(request) }, request };
  }

  private spending(): Spending {
    return spendingAt(this.facts.get("spending"), Date.now());
  }
}
