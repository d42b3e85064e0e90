/** The feature groups of the grouped ridge, and what each reads of an item. */
import { READABILITY_WIDTH, type ItemFeatures, type TraceFeatures } from "../../features/item-features.ts";
import { unpack } from "../../features/packing.ts";
import { meanVector } from "../../features/process.ts";
import { STRUCTURE_NAMES } from "../../features/structure.ts";
import { VOCABULARY_WIDTH } from "../../features/surface.ts";
import { RATINGS } from "../../tuning.ts";
import { readRatings, type RaterScale, type RatingScores } from "../raters.ts";
import { TRACE_COLUMNS, traceScores, type Solver } from "../solvers.ts";

/** An item with the traces that a prediction reads, the mean of their z-scores, and its ratings. */
export interface Input {
  features: ItemFeatures;
  traces: readonly TraceFeatures[];
  scores?: Float32Array;
  ratings?: RatingScores;
}

export function inputOf(
  { solvers, raters }: { solvers: readonly Solver[]; raters: readonly RaterScale[] },
  features: ItemFeatures,
  traces: readonly TraceFeatures[],
): Input {
  const scores = traces.length > 0 ? meanVector(traces.map((trace) => traceScores(solvers, trace))) : undefined;
  return { features, traces, scores, ratings: readRatings(raters, features) };
}

/** What an item has for a predictor to read, beside its text. */
export interface Available {
  traces: number;
  embedding: boolean;
  rated: boolean;
}

export function availableIn({ features, traces, ratings }: Input): Available {
  return { traces: traces.length, embedding: features.embedding !== undefined, rated: ratings?.wellRated ?? false };
}

export interface WordGroup {
  form: "words";
  traced: boolean;
  read(input: Input): string[];
}

/** A `curved` group lets its columns act together and level off, through a Gaussian kernel. */
export interface ColumnGroup {
  form: "linear" | "curved";
  traced: boolean;
  /** Undefined where it depends on the model. */
  width?: number;
  read(input: Input): ArrayLike<number> | undefined;
}

function traceColumns(name: keyof typeof TRACE_COLUMNS): ColumnGroup & { width: number } {
  const [from, to] = TRACE_COLUMNS[name];
  return { form: "linear", traced: true, width: to - from, read: ({ scores }) => scores?.subarray(from, to) };
}

const [length, style] = [traceColumns("length"), traceColumns("style")];

function interactingColumns(input: Input): number[] | undefined {
  const { features, scores, ratings } = input;
  if (!scores) return undefined;
  const consensus = Array<number>(RATINGS.consensusColumns).fill(ratings?.consensus ?? 0);
  return features.readability.concat(
    Array.from(length.read(input)!),
    Array.from(style.read(input)!),
    features.vocabulary,
    consensus,
  );
}

const DEFINITIONS = {
  embedding: {
    form: "linear",
    traced: false,
    read: ({ features }) => features.embedding && unpack(features.embedding),
  },
  structure: {
    form: "linear",
    traced: false,
    width: STRUCTURE_NAMES.length,
    read: ({ features }) => features.structure,
  },
  readability: {
    form: "linear",
    traced: false,
    width: READABILITY_WIDTH,
    read: ({ features }) => features.readability,
  },
  vocabulary: {
    form: "linear",
    traced: false,
    width: 3 * VOCABULARY_WIDTH,
    read: ({ features }) => features.vocabulary,
  },
  item_words: { form: "words", traced: false, read: ({ features }) => [features.words] },
  option_words: { form: "words", traced: false, read: ({ features }) => [features.option_words] },
  topics: { form: "words", traced: false, read: ({ features }) => [features.topics] },
  ratings: { form: "linear", traced: false, read: ({ ratings }) => ratings?.scores },
  length,
  episodes: traceColumns("episodes"),
  transitions: traceColumns("transitions"),
  style,
  agreement: traceColumns("agreement"),
  trace_words: { form: "words", traced: true, read: ({ traces }) => traces.map(({ words }) => words) },
  interactions: { form: "curved", traced: true, read: interactingColumns },
} satisfies Record<string, WordGroup | ColumnGroup>;

export type GroupName = keyof typeof DEFINITIONS;
export const GROUPS: Record<GroupName, WordGroup | ColumnGroup> = DEFINITIONS;
export const GROUP_NAMES = Object.keys(GROUPS) as GroupName[];
/** The groups that read ratings. */
export const RATED_GROUPS: readonly GroupName[] = ["ratings", "interactions"];
