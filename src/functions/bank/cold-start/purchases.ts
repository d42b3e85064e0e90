import { questionText } from "../../../coldstart/traces/question-text.ts";
import type { BankScoring } from "../../../coldstart/views/scoring.ts";
import { LIMITS } from "../../../records/limits.ts";
import { REASONER_DEFAULTS } from "../../../inference/reasoner/defaults.ts";
import { estimatedTokens } from "../../../inference/reasoner/estimated-tokens.ts";
import type { Order, Purchase } from "../../inference/protocol.ts";
import { Facts } from "../../storage/facts.ts";
import type { ColdStart } from "./cold-start.ts";
import type { Job } from "./jobs.ts";
import { isMeasured } from "./measured.ts";

export interface Commission {
  item: number;
  /** The hash of the text that the trace is for. */
  question: number;
  /** The most tokens that it can cost. */
  most: number;
  order: Order;
}

interface Spending {
  day: number;
  today: number;
  total: number;
}

const DAY_MS = 86_400_000;
/** The instructions and the chat template around a question, at most. */
const PROMPT_TOKENS = 180;
/** A busy endpoint fails the job after so many attempts, half a minute. It is still tried, ever less often, for a day. */
const FAILING_ATTEMPTS = 6;
const MOST_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;
const JOBS_AT_ONCE = 32;
const RETRY_ADVICE = "Once that is put right, POST /v1/banks/{bank}/scoring tries again.";

/** The bank's side of buying traces: what to ask for within the day's budget, and what becomes of each reply. */
export class Purchases {
  private readonly facts: Facts<{ spending: Spending }>;
  /** The budget that the first job in line did not fit, and the day on which it did not. */
  private exhausted: { day: number; budget: number } | undefined;

  constructor(
    private readonly parts: ColdStart,
    sql: SqlStorage,
  ) {
    this.facts = new Facts(sql);
  }

  tokens(): BankScoring["tokens"] {
    const { today, total } = this.spending();
    return { today, daily_budget: this.parts.bank.settings.daily_tokens, total };
  }

  /** When `commission` next has something to do. */
  nextDue(): number {
    const { jobs, bank } = this.parts;
    const { exhausted } = this;
    const opens = exhausted?.budget === bank.settings.daily_tokens ? (exhausted.day + 1) * DAY_MS : 0;
    return Math.min(
      jobs.nextDue("solving"),
      Math.max(opens, Math.min(jobs.nextDue("waiting"), jobs.nextDue("failed"))),
    );
  }

  /** Up to `count` traces to ask for. Each must fit the budget at its dearest, beside those that are `underWay`. */
  commission(count: number, underWay: Pick<Commission, "item" | "most">[]): Commission[] {
    const { bank, jobs } = this.parts;
    const budget = bank.settings.daily_tokens;
    const { day, today } = this.spending();
    const due = (["solving", "waiting", "failed"] as const)
      .flatMap((state) => jobs.due(state, Date.now(), JOBS_AT_ONCE))
      .filter(({ item }) => !underWay.some((one) => one.item === item))
      .sort((a, b) => a.due! - b.due!);
    let left = underWay.reduce((rest, { most }) => rest - most, budget - today);
    const commissions: Commission[] = [];
    this.exhausted = undefined;
    for (const job of due) {
      if (commissions.length === count) break;
      const { passage, stem, options, retired } = bank.items.at(job.item).content;
      const question = { passage, stem, options };
      const prompt = PROMPT_TOKENS + estimatedTokens(questionText(question).length);
      const maxTokens = Math.min(REASONER_DEFAULTS.maxTokens, Math.floor(budget / 2));
      const most = prompt + maxTokens;
      if (retired || isMeasured(bank.model.describe(job.item))) this.finish(job);
      else if (most > budget) this.finish(job, `daily_tokens is ${budget}, too few for a trace of this item.`);
      else if ((left -= most) >= 0)
        commissions.push({
          item: job.item,
          question: job.question,
          most,
          order: { question, solver: job.solver!, maxTokens },
        });
      else {
        if (underWay.length + commissions.length === 0) this.postpone(day, budget);
        break;
      }
    }
    return commissions;
  }

  receive({ item, question }: Pick<Commission, "item" | "question">, purchase: Purchase): void {
    const { bank, jobs } = this.parts;
    const { day, today, total } = this.spending();
    this.facts.set("spending", { day, today: today + purchase.tokens, total: total + purchase.tokens });
    const old = jobs.get(item)!;
    const job = { ...old, tokens: old.tokens + purchase.tokens, detail: undefined };
    const stale = job.question !== question || bank.items.traces(item)?.length;
    if (stale || ("fault" in purchase && (job.state === "queued" || job.due === null)))
      return jobs.put({ ...old, tokens: job.tokens });
    if ("fault" in purchase) return this.setBack(job, purchase);
    const traces = [...(jobs.bought(item) ?? []), purchase.trace];
    if (new TextEncoder().encode(JSON.stringify(traces)).length > LIMITS.itemBytes)
      return this.finish(job, "A trace was too long to keep.");
    jobs.setBought(item, traces);
    jobs.put({ ...job, state: "queued", due: job.due ?? Date.now(), edition: job.edition + 1, failures: 0 });
  }

  private setBack(job: Job, { fault, detail, retryAfterMs = 0 }: Extract<Purchase, { fault: unknown }>): void {
    const { jobs, events } = this.parts;
    const failures = job.failures + 1;
    const cause = `${detail.replace(/\.$/, "")}.`;
    const failed = fault !== "busy" || failures >= FAILING_ATTEMPTS;
    if (failed && job.traces) return this.finish(job, `A further trace could not be had. ${cause}`);
    const wait = Math.min(
      Math.max(500 * 2 ** failures, retryAfterMs),
      Math.max(LONGEST_WAIT_MS, Math.min(retryAfterMs, DAY_MS)),
    );
    const due = fault === "busy" && failures < MOST_ATTEMPTS ? Date.now() + wait : null;
    const sequel = due === null ? RETRY_ADVICE : `The next attempt is at ${new Date(due).toISOString()}.`;
    jobs.put({ ...job, failures, due, state: failed ? "failed" : "waiting", detail: `${cause} ${sequel}` });
    if (failed && job.state !== "failed") events.emit("item.failed", job.item);
  }

  /** The item keeps the prior that it has. */
  private finish(job: Job, detail?: string): void {
    this.parts.jobs.put({ ...job, state: "scored", due: null, solver: undefined, detail });
    this.parts.events.emit("item.scored", job.item);
  }

  /** Jobs keep their place in line until tomorrow, and their priors so far are announced. */
  private postpone(day: number, budget: number): void {
    const { jobs, events } = this.parts;
    this.exhausted = { day, budget };
    const detail = "The day's tokens are spent. It goes on at midnight UTC, or once daily_tokens is raised.";
    for (const job of jobs.due("solving", Date.now(), JOBS_AT_ONCE)) {
      jobs.put({ ...job, state: "waiting", detail });
      events.emit("item.scored", job.item);
    }
  }

  private spending(): Spending {
    const day = Math.floor(Date.now() / DAY_MS);
    const stored = this.facts.get("spending");
    return { day, today: stored?.day === day ? stored.today : 0, total: stored?.total ?? 0 };
  }
}
