import type { Belief } from "../../maths/gaussian.ts";
import { trainingDue, type Outlook, type Watch } from "../../coldstart/scoring/training-schedule.ts";
import type { TrainingReport } from "../inference/protocol.ts";
import { callWorker } from "./call-worker.ts";
import type { ScorerContext } from "./context.ts";

/** This keeps the training Worker within its memory. */
const MOST_CHARACTERS = 10_000_000;
const PAGE_ITEMS = 20;

/** Retrains the bank's predictor in the training Worker, whenever there is enough that is new. */
export class Trainer {
  private watch: Watch = { material: 0, changedAt: 0 };

  constructor(private readonly context: ScorerContext) {}

  due(outlook: Outlook): "now" | "soon" | "no" {
    const last = this.context.store.facts.get("trainedOn");
    if (last === null) return "now";
    const { due, watch } = trainingDue(this.watch, last, outlook, Date.now());
    this.watch = watch;
    return due;
  }

  async train({ material, items, bank }: Outlook): Promise<void> {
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
    this.watch.wantedAt = undefined;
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
