import { BankModel, type SavedLearning } from "../../calibration/bank-model.ts";
import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { STATE_WIDTH } from "../../calibration/item-fold.ts";
import type { Mode } from "../../formats/settings.ts";
import type { Outbox } from "../shard/log.ts";
import { Facts } from "../storage/facts.ts";
import type { ItemStore } from "./item-store.ts";
import { listingReader, specOf } from "./listing.ts";

interface Checkpoint {
  marks: number[];
  learning: SavedLearning;
}

const PAGE_ITEMS = 128;
const PAGE_LENGTH = PAGE_ITEMS * STATE_WIDTH;
/** Under load, a checkpoint waits for this much evidence for each page that it would write. */
const EVIDENCE_PER_PAGE = 1000;
const IDLE_MS = 3000;

/**
 * The item states, and for each shard the high-water mark of the evidence that is in them. The two are saved together,
 * and only now and then: the shards' logs are the journal, and a restart folds again what came after the marks.
 */
export class Ledger {
  readonly model: BankModel;
  marks: number[];
  private readonly facts: Facts<{ checkpoint: Checkpoint }>;
  private readonly dirtyPages = new Set<number>();
  private unsaved = 0;
  private idle: ReturnType<typeof setTimeout> | null = null;

  constructor(
    private readonly storage: DurableObjectStorage,
    private readonly items: ItemStore,
    mode: Mode,
  ) {
    this.facts = new Facts(storage.sql);
    const saved = this.facts.get("checkpoint");
    this.marks = saved?.marks ?? [];
    this.model = new BankModel(mode, saved?.learning);
    this.model.reserve(items.size);
    const readSpec = listingReader(specOf);
    for (const [item, , listing] of items.listings()) this.model.specify(item, readSpec(listing));
    for (const { page, states } of storage.sql.exec<{ page: number; states: ArrayBuffer }>("SELECT * FROM state_pages"))
      this.setStates(page * PAGE_ITEMS, new Float64Array(states));
  }

  mark(shard: number): number {
    return this.marks[shard] ?? 0;
  }

  /** Folds a shard's evidence, unless it no longer starts at that shard's mark. */
  fold(shard: number, { after, last, evidence }: Outbox): void {
    if (after !== this.mark(shard) || last === after) return;
    this.model.fold(evidence);
    this.marks[shard] = last;
    for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH)
      this.dirtyPages.add(Math.floor(evidenceItem(evidence, offset) / PAGE_ITEMS));
    this.unsaved += last - after;
    clearTimeout(this.idle);
    if (this.unsaved >= EVIDENCE_PER_PAGE * this.dirtyPages.size) this.checkpoint();
    else this.idle = setTimeout(() => this.checkpoint(), IDLE_MS);
  }

  /** Takes other states, which hold the evidence up to other marks. */
  replace(states: Float64Array, marks: number[]): void {
    this.setStates(0, states);
    // Items that came later have all their evidence after the marks.
    this.setStates(states.length / STATE_WIDTH, new Float64Array(this.items.size * STATE_WIDTH - states.length));
    this.marks = marks;
    for (let page = 0; page * PAGE_ITEMS < this.items.size; page++) this.dirtyPages.add(page);
    this.checkpoint();
  }

  checkpoint(): void {
    this.close();
    const { model, marks } = this;
    this.storage.transactionSync(() => {
      for (const page of this.dirtyPages) {
        const end = Math.min((page + 1) * PAGE_LENGTH, this.items.size * STATE_WIDTH);
        this.storage.sql.exec(
          "INSERT OR REPLACE INTO state_pages VALUES (?, ?)",
          page,
          model.states.slice(page * PAGE_LENGTH, end).buffer,
        );
      }
      this.facts.set("checkpoint", { marks, learning: model.save() });
    });
    this.dirtyPages.clear();
    this.unsaved = 0;
  }

  close(): void {
    clearTimeout(this.idle);
  }

  private setStates(first: number, states: Float64Array): void {
    for (let offset = 0; offset < states.length; offset += STATE_WIDTH)
      this.model.setState(first + offset / STATE_WIDTH, states, offset);
  }
}
