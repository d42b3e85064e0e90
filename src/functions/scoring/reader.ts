import type { Belief } from "../../maths/gaussian.ts";
import { FEATURES_VERSION } from "../../coldstart/features/item-features.ts";
import type { QueuedItem } from "../bank/cold-start/scoring-queue.ts";
import { giveWay } from "../give-way.ts";
import type { ScorerContext } from "./context.ts";

/** Long enough for a batch's events to be delivered, and for few learners' requests to meet one of its writes. */
const PAUSE_TURNS = 100;
/** An item fails once it has brought down a working inference Worker this many times running, alone in its batch. */
const MOST_CRASHES = 3;

/** Has queued items read, and when there are none, has older priors made again. One batch is under way at a time. */
export class Reader {
  private crashes = 0;

  constructor(private readonly context: ScorerContext) {}

  /** Does one batch. False when there was nothing to do. */
  async step(): Promise<boolean> {
    await this.upgrade();
    const { queued, bank, most, throttled } = await this.context.bank("nextBatch", this.crashes > 0);
    if (throttled) await giveWay();
    if (queued.length > 0) await this.read(queued, bank);
    else if (!(await this.refresh(bank, most))) return false;
    if (throttled) await giveWay(PAUSE_TURNS);
    return true;
  }

  private async read(queued: QueuedItem[], bank: Belief): Promise<void> {
    const { context } = this;
    const { inference, results } = await context.infer("read", queued, bank).catch(async (error: Error) => {
      // If the Worker cannot answer this either, the fault is no item's.
      await context.infer("status", null);
      if (++this.crashes <= MOST_CRASHES) throw error;
      return { inference: undefined, results: [{ detail: error.message.replace(/\.$/, "") }] };
    });
    this.crashes = 0;
    const { store } = context;
    if (inference && JSON.stringify(inference) !== JSON.stringify(store.facts.get("inference")))
      store.facts.set("inference", inference);
    const outcomes = results.map((result, at) => {
      const { item, edition } = queued[at];
      if ("detail" in result) return { item, edition, ...result };
      store.putRecord({ item, record: result.record });
      return { item, edition, assessment: result.assessment };
    });
    await giveWay();
    await context.bank("saveAssessments", outcomes);
  }

  private async refresh(bank: Belief, most: number): Promise<boolean> {
    const { context } = this;
    const [first, stamp] = [context.store.facts.get("refreshFrom"), context.store.facts.get("stamp")];
    if (typeof first !== "number") return false;
    const records = context.store.records(first, most);
    if (records.length > 0) {
      const estimates = await context.infer("predict", records, bank);
      await context.bank(
        "refresh",
        estimates.map((estimate, at) => ({ ...estimate, item: records[at].item })),
      );
    }
    // Newer models have begun a refresh of their own.
    if (context.store.facts.get("stamp") === stamp)
      context.store.facts.set("refreshFrom", records.length < most ? null : records.at(-1)!.item + 1);
    return true;
  }

  /** Features and models from an Itemwise that read items differently are made again. */
  private async upgrade(): Promise<void> {
    const version = this.context.store.facts.get("featuresVersion");
    if (version === FEATURES_VERSION) return;
    if (version !== undefined) {
      this.context.store.clear();
      await this.context.bank("requeue", "all");
    }
    this.context.store.facts.set("featuresVersion", FEATURES_VERSION);
  }
}
