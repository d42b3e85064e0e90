import type { Belief } from "../../maths/gaussian.ts";

/** What the bank knows of an item apart from its responses. */
export interface ItemSpec {
  /** Predicted, or from parameters with an sd. */
  prior?: Belief;
  /** `b` is fixed unless there is a prior. */
  parameters?: { a?: number; b: number; c?: number };
  /** The chance of a lucky answer, where that alone is known. */
  guessing?: number;
  options: number;
  /** The key's slot, or −1. */
  keyOption: number;
  keyRevision: number;
  topics: readonly number[];
  /** A hash of its family's name. */
  family?: number;
}

export const BARE_ITEM: ItemSpec = { options: 0, keyOption: -1, keyRevision: 0, topics: [] };

const MAX_GUESSING = 0.5;

/** The chance of a lucky answer if every guess were blind; 0 where the item's guessing is given. */
export function blindChance({ parameters, guessing, options }: ItemSpec): number {
  return parameters || guessing !== undefined || options < 2 ? 0 : 1 / options;
}

/** The item's c: as given, or else the bank's `share` of a blind guess. */
export function guessingOf(spec: ItemSpec, share: number): number {
  return spec.parameters?.c ?? spec.guessing ?? Math.min(MAX_GUESSING, share * blindChance(spec));
}
