import type { ItemSpec } from "../calibration/bank-model.ts";
import type { Belief } from "../maths/gaussian.ts";
import type { Calibration, Item } from "../records/item.ts";

/** The little of an item that calibration and selection need. Shards hold one for every item. */
export interface Listing {
  submitted: boolean;
  retired?: true;
  /** The bank no longer has it. Its number is used again only for its id. */
  removed?: true;
  /** Counts changes to the options and the key. */
  revision: number;
  /** Counts corrections of the key. Evidence from before one stops counting. */
  keyRevision: number;
  topics: number[];
  group?: string;
  /** A hash of its name. */
  family?: number;
  set?: string;
  step?: number;
  options: number;
  /** The slot of the right option, or -1. */
  keyOption: number;
  /** Why an answer cannot be graded: there is no key, or it is none of the options. */
  keyFault?: "missing" | "stray";
  dismissed?: Item["dismissed"];
  parameters?: Calibration;
  /** Set if the given parameters are only this. */
  guessing?: number;
  /** Difficulty as predicted from the item's content. */
  prediction?: Belief;
}

export interface StoredItem {
  /** The item's number: its place in every table, for life. */
  item: number;
  listing: Listing;
  /** Everything submitted but the traces. */
  content: Item;
}

export interface ItemChange extends StoredItem {
  created: boolean;
  keyCorrected: boolean;
}

export const UNSUBMITTED: Listing = {
  submitted: false,
  revision: 0,
  keyRevision: 0,
  topics: [],
  options: 0,
  keyOption: -1,
};

/** An existing calibration outranks a prediction. */
export function specOf(listing: Listing, prediction = listing.prediction, parameters = listing.parameters): ItemSpec {
  const { guessing, options, keyOption, keyRevision, topics, family } = listing;
  const given = parameters?.sd === undefined ? undefined : { mean: parameters.b, sd: parameters.sd };
  return {
    prior: parameters ? given : prediction,
    parameters,
    guessing,
    options,
    keyOption,
    keyRevision,
    topics,
    family,
  };
}

const PREDICTION = /,"prediction":(\{[^}]*\})/;

/**
 * Reads stored listings. Most items of a large bank have equal ones but for their predictions, so `convert` gets those
 * apart, and the rest is one shared object.
 */
export function listingReader<Value>(
  convert: (listing: Listing, prediction?: Belief) => Value,
): (json: string) => Value {
  const known = new Map<string, { listing: Listing; value: Value }>();
  return (json) => {
    const predicted = PREDICTION.exec(json);
    const rest = predicted ? json.replace(predicted[0], "") : json;
    if (!known.has(rest)) {
      const listing = JSON.parse(rest) as Listing;
      known.set(rest, { listing, value: convert(listing) });
    }
    const { listing, value } = known.get(rest)!;
    return predicted ? convert(listing, JSON.parse(predicted[1]) as Belief) : value;
  };
}
