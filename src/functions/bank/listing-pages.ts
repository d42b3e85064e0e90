import type { ItemSpec } from "../../calibration/bank-model.ts";
import { giveWay } from "../give-way.ts";
import { singleFlight } from "../../pacing.ts";
import { specOf, type Listing } from "../../engine/listing.ts";

export type ListingRow = [item: number, id: string, listing: string];

/** Some items' listings, as JSON by column. Most of a large bank's are equal but for their priors, and are written once. */
export type PackedListings = {
  ids: string;
  /** The distinct listings without their priors, and which of them each item has. */
  shapes: string;
};

type Page = PackedListings & { priors: string };
type Priors = [Listing["parameters"] | null, Listing["prediction"] | null] | null;

/** The triggers in schema.ts hold the same number. */
const PAGE_ITEMS = 1000;
/** Inside the 2 MB that a row may hold, at three bytes a character. */
const MOST_CHARACTERS = 600_000;
/** Pages are packed again once items have been left alone for this long. */
const QUIET_MS = 2000;

function pack(rows: ListingRow[]): Page {
  const shapes = new Map<string, number>();
  const priors: Priors[] = [];
  const shapeOf = rows.map(([, , json]) => {
    const { parameters = null, prediction = null, ...rest } = JSON.parse(json) as Listing;
    priors.push(parameters || prediction ? [parameters, prediction] : null);
    const shape = JSON.stringify(rest);
    return shapes.get(shape) ?? shapes.set(shape, shapes.size).size - 1;
  });
  return {
    ids: JSON.stringify(rows.map(([, id]) => id)),
    shapes: `[[${[...shapes.keys()].join()}],[${shapeOf.join()}]]`,
    priors: JSON.stringify(priors),
  };
}

/** The items' listings, without `parameters` or `prediction`. Equal ones are one object. */
export function unpackListings({ shapes }: Pick<PackedListings, "shapes">): Listing[] {
  const [distinct, shapeOf] = JSON.parse(shapes) as [Listing[], number[]];
  return shapeOf.map((shape) => distinct[shape]);
}

/**
 * A copy of the listings in pages, so that a bank and its shards wake by reading a row for each thousand items. A trigger
 * drops a page when one of its items changes, so a page that is there is right.
 */
export class ListingPages {
  private changedAt = 0;
  private readonly repackWhenQuiet = singleFlight(async () => {
    for (let page = 0; (page + 1) * PAGE_ITEMS <= this.items.size; page++) {
      while (Date.now() < this.changedAt + QUIET_MS) await scheduler.wait(QUIET_MS);
      if (this.sql.exec("SELECT 1 FROM derived_listings WHERE page = ?", page).toArray().length > 0) continue;
      this.page(page);
      await giveWay();
    }
  });

  constructor(
    private readonly sql: SqlStorage,
    private readonly items: { size: number; listings(items: number[]): Iterable<ListingRow> },
  ) {}

  changed(): void {
    if (this.items.size < PAGE_ITEMS || this.changedAt === (this.changedAt = Date.now())) return;
    this.repackWhenQuiet().catch(console.error);
  }

  /** The listings of these items, which are in rising order. */
  packed(items: number[]): PackedListings[] {
    const parts: PackedListings[] = [];
    for (let start = 0; start < items.length; start += PAGE_ITEMS) {
      const part = items.slice(start, start + PAGE_ITEMS);
      const whole = part[0] % PAGE_ITEMS === 0 && part[PAGE_ITEMS - 1] === part[0] + PAGE_ITEMS - 1;
      const { ids, shapes } = whole ? this.page(part[0] / PAGE_ITEMS) : pack([...this.items.listings(part)]);
      parts.push({ ids, shapes });
    }
    return parts;
  }

  /** Visits what the model must know of every item, in order. */
  eachSpec(visit: (item: number, spec: ItemSpec) => void): void {
    for (let first = 0; first < this.items.size; first += PAGE_ITEMS) {
      const page = this.page(first / PAGE_ITEMS);
      const priors = JSON.parse(page.priors) as Priors[];
      const bare = new Map<Listing, ItemSpec>();
      unpackListings(page).forEach((listing, index) => {
        const own = priors[index];
        const spec = own
          ? specOf(listing, own[1] ?? undefined, own[0] ?? undefined)
          : (bare.get(listing) ?? bare.set(listing, specOf(listing)).get(listing)!);
        visit(first + index, spec);
      });
    }
  }

  private page(number: number): Page {
    const [stored] = this.sql
      .exec<Page>("SELECT ids, shapes, priors FROM derived_listings WHERE page = ?", number)
      .toArray();
    if (stored) return stored;
    const rows = [
      ...this.items.listings(Array.from({ length: PAGE_ITEMS }, (_, index) => number * PAGE_ITEMS + index)),
    ];
    const page = pack(rows);
    const { ids, shapes, priors } = page;
    if (rows.length === PAGE_ITEMS && ids.length + shapes.length + priors.length <= MOST_CHARACTERS)
      this.sql.exec("INSERT INTO derived_listings VALUES (?, ?, ?, ?)", number, ids, shapes, priors);
    return page;
  }
}
