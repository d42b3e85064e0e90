import type { Belief } from "../../maths/belief.ts";
import type { Outlook } from "../bank/cold-start/cold-start.ts";
import type { TrainingReport } from "../inference/protocol.ts";
import { callWorker } from "./call-worker.ts";
import type { Workbench } from "./workbench.ts";

/** These keep the training Worker within its memory and its CPU time. */
const MOST_ITEMS = 1000;
const MOST_CHARACTERS = 10_000_000;
const PAGE_ITEMS = 20;
/** About three labelled items, or ten that were answered once. */
const LEAST_MATERIAL = 6;
/** The growth in material that calls for training at once, and that does so once it has stopped or been left waiting. */
const LARGE_GROWTH = 0.25;
const SMALL_GROWTH = 0.03;
const STILL_MS = 1500;
const PATIENCE_MS = 600_000;
/** Training takes at most about this share of the time while material keeps coming. */
const DUTY = 0.25;
/** Priors are in logits, so they are made again when the bank's mean or sd has moved this far. */
const SCALE_TOLERANCE = 0.1;

/** Retrains the bank's predictor in the training Worker, whenever there is enough that is new. */
export class Trainer {
  private latest = { material: 0, since: 0 };

  constructor(private readonly bench: Workbench) {}

  /** `soon` is waiting only for the material to stop growing. */
  due({ material, bank, queued }: Outlook): "now" | "soon" | "no" {
    const now = Date.now();
    if (material !== this.latest.material) this.latest = { material, since: now };
    const last = this.bench.store.facts.get("trainedOn");
    if (last === null) return "now";
    if (!last && material < LEAST_MATERIAL) return "no";
    const growth = last ? Math.abs(material - last.material) / Math.max(last.material, LEAST_MATERIAL) : Infinity;
    const drift = last ? Math.max(Math.abs(bank.mean - last.bank.mean), Math.abs(bank.sd - last.bank.sd)) : 0;
    if (growth < SMALL_GROWTH && drift < SCALE_TOLERANCE) return "no";
    const waited = now - (last?.at ?? 0);
    const still = !queued && now - this.latest.since >= STILL_MS;
    const pressing = (growth >= LARGE_GROWTH || drift >= SCALE_TOLERANCE) && waited >= (last?.ms ?? 0) / DUTY;
    return still || pressing || waited >= PATIENCE_MS ? "now" : "soon";
  }

  async train({ material, bank }: Outlook): Promise<void> {
    const { bench } = this;
    const [began, stamp] = [Date.now(), bench.store.facts.get("stamp")];
    const pages = this.sample(bank);
    const body = new ReadableStream<Uint8Array>({
      async pull(stream) {
        const page = await pages.next();
        if (page.done) stream.close();
        else stream.enqueue(new TextEncoder().encode(page.value));
      },
    });
    const [report, learned] = (await (await callWorker(bench.env, "TRAINING", "train", body)).text()).split("\n");
    const { store } = bench;
    // A model that was uploaded meanwhile took no part in this contest.
    if (store.facts.get("stamp") !== stamp) return;
    const finishedAt = new Date().toISOString();
    store.setText("report", JSON.stringify({ ...(JSON.parse(report) as TrainingReport), finishedAt }));
    store.setText("learned", learned);
    store.facts.set("trainedOn", { material, bank, at: Date.now(), ms: Date.now() - began });
    store.restamp();
  }

  /** A `Sample` as JSON, a page at a time, so that this isolate never holds the sample. */
  private async *sample(bank: Belief): AsyncGenerator<string> {
    const { bench } = this;
    yield `[{"bank":${JSON.stringify(bank)},"uploaded":${bench.store.text("uploaded")}}`;
    const items = await bench.bank("syllabus").choose(MOST_ITEMS);
    for (let first = 0, characters = 0; first < items.length && characters < MOST_CHARACTERS; first += PAGE_ITEMS) {
      const lessons = await bench.bank("syllabus").lessons(items.slice(first, first + PAGE_ITEMS));
      const lines = lessons.map((lesson) => {
        const record = bench.store.record(lesson.item);
        return record ? `,{"record":${record},${JSON.stringify(lesson).slice(1)}` : "";
      });
      const page = lines.join("");
      characters += page.length;
      if (page !== "") yield page;
    }
    yield "]";
  }
}
