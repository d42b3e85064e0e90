import type { Status } from "../../../api/browse.ts";
import { FLAG_KINDS, type FlagKind } from "../../../records/flag-kinds.ts";
import { LIMITS } from "../../../records/limits.ts";
import { singleFlight } from "../../../pacing.ts";
import { contentFlags } from "../cold-start/job-view.ts";
import type { ListingRow } from "../listing-pages.ts";
import { listingReader } from "../../../engine/listing.ts";
import type { LiveBank } from "../live-bank.ts";
import type { Queries } from "./queries.ts";

export const enum Trait {
  retired = 1,
  unsubmitted = 2,
  /** It has a prior of its own. */
  hasPrior = 4,
  /** Its scoring job has something to flag. */
  contentFlagged = 8,
  /** Its key is none of its options. */
  strayKey = 16,
}

const FLAG_STEP = 250;
const JOB_STEP = 10_000;
/** Jobs do not say when they change, so they are read again: at once in a small bank, every 10 s at 100,000 items. */
const ITEMS_PER_STALE_MS = 10;

const bitsOf = (kinds: string[]): number =>
  kinds.reduce((bits, kind) => bits | (1 << FLAG_KINDS.indexOf(kind as FlagKind)), 0);
const MIS_KEYED = bitsOf(["mis_keyed"]);

/** Five bytes for each item, with all that filtering needs beyond the item table. It follows the bank's deltas. */
export class StatusIndex {
  size = 0;
  readonly traits = new Uint8Array(LIMITS.itemsPerBank);
  readonly update = singleFlight(async () => {
    await this.readJobs();
    await this.followDeltas();
  });
  private readonly flags = new Uint16Array(LIMITS.itemsPerBank);
  private readonly dismissed = new Uint16Array(LIMITS.itemsPerBank);
  private version = 0;
  private jobsReadAt = 0;

  constructor(
    private readonly bank: LiveBank,
    private readonly queries: Queries,
  ) {}

  test(status: Status): (item: number) => boolean {
    const { traits, flags, dismissed } = this;
    const { removed } = this.bank.items;
    if (status === "retired") return (item) => (traits[item] & Trait.retired) !== 0 && !removed.has(item);
    if (status === "unsubmitted") return (item) => (traits[item] & Trait.unsubmitted) !== 0 && !removed.has(item);
    const bits = status === "flagged" ? ~0 : bitsOf([status]);
    return (item) => {
      const raised = flags[item] | (traits[item] & Trait.strayKey ? MIS_KEYED : 0);
      return (raised & ~dismissed[item] & bits) !== 0 && (traits[item] & Trait.retired) === 0;
    };
  }

  private async followDeltas(): Promise<void> {
    const { bank } = this;
    const [version, size] = [bank.version, bank.items.size];
    for (let from: number | undefined = 0; from !== undefined;) {
      const {
        listed: relisted,
        moved,
        next,
      } = bank.delta({ since: this.version, from, topics: bank.items.topics.length });
      this.readTraits(bank.items.listings(relisted));
      // A new prediction moves an item without listing it again, and matters here only until it is answered.
      const listed = new Set(relisted);
      const unanswered = moved.filter((item) => !listed.has(item) && bank.model.table.responses(item) === 0);
      this.readTraits(bank.items.listings(unanswered));
      await this.flag(moved);
      if ((from = next) !== undefined) await bank.pause();
    }
    [this.version, this.size] = [version, size];
  }

  private readTraits(listings: Iterable<ListingRow>): void {
    const read = listingReader(({ retired, submitted, parameters, keyFault, dismissed = [] }, prediction) => ({
      traits:
        (keyFault === "stray" ? Trait.strayKey : 0) |
        (retired ? Trait.retired : 0) |
        (submitted ? 0 : Trait.unsubmitted) |
        (parameters || prediction ? Trait.hasPrior : 0),
      dismissed: bitsOf(dismissed),
    }));
    for (const [item, , listing] of listings) {
      const { traits, dismissed } = read(listing);
      this.traits[item] = traits | (this.traits[item] & Trait.contentFlagged);
      this.dismissed[item] = dismissed;
    }
  }

  private async flag(items: number[]): Promise<void> {
    const { bank } = this;
    let described = 0;
    for (const item of items) {
      const contentFlagged = this.traits[item] & Trait.contentFlagged;
      if (!contentFlagged && bank.model.table.responses(item) === 0) {
        this.flags[item] = 0;
        continue;
      }
      const known = bank.model.describe(item);
      const flags = contentFlagged
        ? [...known.flags, ...contentFlags(bank.coldStart.jobs.get(item), known)]
        : known.flags;
      this.flags[item] = bitsOf(flags.map(({ kind }) => kind));
      if (++described % FLAG_STEP === 0) await bank.pause();
    }
  }

  private async readJobs(): Promise<void> {
    const { bank, traits } = this;
    if (!bank.coldStart.jobs.any || Date.now() - this.jobsReadAt < bank.items.size / ITEMS_PER_STALE_MS) return;
    for (let from = 0; from < bank.items.size; from += JOB_STEP) {
      const contentFlagged = new Set(this.queries.contentFlagged(from, from + JOB_STEP));
      const changed: number[] = [];
      for (let item = from; item < Math.min(from + JOB_STEP, bank.items.size); item++) {
        if (contentFlagged.has(item) === Boolean(traits[item] & Trait.contentFlagged)) continue;
        traits[item] ^= Trait.contentFlagged;
        changed.push(item);
      }
      await this.flag(changed);
      await bank.pause();
    }
    this.jobsReadAt = Date.now();
  }
}
