import { trainingDue, type TrainingStatus, type ScheduleState } from "../../coldstart/scoring/training-schedule.ts";
import type { PredictorView } from "../../coldstart/views.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { CallResult } from "../bank/cold-start/calls.ts";
import type { TrainingReport } from "../inference/protocol.ts";
import { callWorker, type ScorerContext } from "./context.ts";
import type { ScorerStore } from "./store.ts";

/** This keeps the training Worker within its memory. */
const MOST_CHARACTERS = 10_000_000;
const PAGE_ITEMS = 20;

/** Retrains the bank's predictor in the training Worker, whenever there is enough that is new. */
export class Trainer {
  private schedule: ScheduleState = { material: 0, changedAt: 0 };

  constructor(private readonly context: ScorerContext) {}

  due(trainingStatus: TrainingStatus): "now" | "soon" | "no" {
    const last = this.context.store.facts.get("trainedOn");
    if (last === null) return "now";
    const { due, schedule } = trainingDue(this.schedule, last, trainingStatus, Date.now());
    this.schedule = schedule;
    return due;
  }

  async train({ material, items, bank }: TrainingStatus): Promise<void> {
    const { context } = this;
    const stamp = context.store.facts.get("stamp");
    const pages = this.sample(bank);
    const body = new ReadableStream<Uint8Array>({
      async pull(stream) {
        const page = await pages.next();
        if (page.done) stream.close();
        else stream.enqueue(new TextEncoder().encode(page.value));
      },
    });
    const [report, learned] = (await (await callWorker(context.env, "TRAINING", "train", body)).text()).split("\n");
    const { store } = context;
    // A model that was uploaded meanwhile took no part in this contest.
    if (store.facts.get("stamp") !== stamp) return;
    const finishedAt = new Date().toISOString();
    store.setText("report", JSON.stringify({ ...(JSON.parse(report) as TrainingReport), finishedAt }));
    store.setText("learned", learned);
    store.facts.set("trainedOn", { material, items, bank });
    this.schedule.wantedAt = undefined;
    store.restamp();
  }

  /** A `Sample` as JSON, a page at a time, so that this isolate never holds the sample. */
  private async *sample(bank: Belief): AsyncGenerator<string> {
    const { context } = this;
    yield `[{"bank":${JSON.stringify(bank)},"uploaded":${context.store.text("uploaded")}}`;
    const items = await context.bank("sample");
    for (let first = 0, characters = 0; first < items.length && characters < MOST_CHARACTERS; first += PAGE_ITEMS) {
      const measurements = await context.bank("measurements", items.slice(first, first + PAGE_ITEMS));
      const lines = measurements.map((measurement) => {
        const record = context.store.record(measurement.item);
        return record ? `,{"record":${record},${JSON.stringify(measurement).slice(1)}` : "";
      });
      const page = lines.join("");
      characters += page.length;
      if (page !== "") yield page;
    }
    yield "]";
  }
}

/** The mean of p(1 − p), where abilities and difficulties are both N(0, 1). */
const RESPONSE_PRECISION = 0.18;

/** A prior is worth the responses that would add as much precision to the bank's own prior. */
export function predictorView(
  store: ScorerStore,
  { skill, bank }: CallResult<"trackRecord">,
  training: boolean,
): PredictorView {
  const report = JSON.parse(store.text("report")) as (TrainingReport & { finishedAt: string }) | null;
  const uploaded = store.has("uploaded");
  const refreshing = typeof store.facts.get("refreshFrom") === "number";
  const variance = report?.priorVariance;
  return {
    kind: report ? report.kind : uploaded ? "uploaded" : "starter",
    validated: report?.validated ?? false,
    uploaded,
    state: training ? "training" : refreshing ? "refreshing" : "idle",
    training: report && { ...report.training, finished_at: report.finishedAt },
    worth_responses: variance ? Math.max(0, 1 / variance - 1 / bank.sd ** 2) / RESPONSE_PRECISION : null,
    held_out: report?.held_out ?? null,
    before_responses: skill,
  };
}
