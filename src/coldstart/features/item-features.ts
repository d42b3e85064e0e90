import { mean } from "../../maths/statistics.ts";
import type { Item, Rating } from "../../records/item.ts";
import { EPISODES, type LabelledTrace } from "../episodes/episode.ts";
import { hashWord } from "../episodes/tokens.ts";
import { pack, packSet, rounded, type Packed } from "./packing.ts";
import { refersToPicture } from "./picture.ts";
import type { Process } from "./process.ts";
import { solverAnswer, type SolverAnswer } from "./solver-answer.ts";
import { keyText, structureFeatures } from "./structure.ts";
import {
  countTokens,
  isNumber,
  overlap,
  SURFACE_WIDTH,
  surfaceFeatures,
  tokenize,
  VOCABULARY_WIDTH,
  vocabularyFeatures,
} from "./surface.ts";
import { WORD_BUCKETS, wordSet } from "./words.ts";

/** Raised whenever a feature changes its meaning. Stored records and models of another version must be made again. */
export const FEATURES_VERSION = 1;
export const READABILITY_WIDTH = 3 * SURFACE_WIDTH + 5;
export const STYLE_WIDTH = SURFACE_WIDTH + VOCABULARY_WIDTH + 3;

export interface TraceFeatures extends Process, SolverAnswer {
  /** Empty where the trace does not say. */
  model: string;
  profile: string;
  truncated: boolean;
  style: number[];
  words: string;
}

/** All that predictors need of an item, as plain JSON: about 2 KB, and 1 KB more for each trace. */
export interface ItemFeatures {
  version: number;
  structure: number[];
  readability: number[];
  vocabulary: number[];
  /** Packed sets of hashes. `words` is empty for an item with no text. */
  words: string;
  option_words: string;
  topics: string;
  picture: boolean;
  embedding?: Packed;
  traces: TraceFeatures[];
  ratings?: Rating[];
}

/** Whether a predictor has anything to read. */
export const isReadable = ({ words, traces, ratings }: ItemFeatures): boolean =>
  words !== "" || traces.length > 0 || ratings !== undefined;

const HEDGES = /\b(?:wait|but|however|hmm|maybe|perhaps|might|could)\b/gi;

function traceFeatures(item: Item, given: ReadonlySet<string>, trace: LabelledTrace): TraceFeatures {
  const effort = EPISODES.map(() => 0);
  const tokens: string[] = [];
  const episodes: number[] = [];
  let think = 0;
  for (const { text, part, episode } of trace.sentences) {
    const own = tokenize(text);
    episodes.push(EPISODES.indexOf(episode));
    effort[episodes[episodes.length - 1]] += own.length;
    if (part === "think") think += own.length;
    for (const token of own) tokens.push(token);
  }
  const distinct = countTokens(tokens);
  const workedOut = [...distinct.keys()].filter((token) => isNumber(token) && !given.has(token)).length;
  const hedges = trace.sentences.reduce((sum, { text }) => sum + (text.match(HEDGES)?.length ?? 0), 0);
  const solution = trace.sentences.flatMap(({ text, part }) => (part === "answer" && !trace.truncated ? text : []));
  return {
    model: trace.model ?? "",
    profile: trace.profile ?? "",
    truncated: trace.truncated,
    think,
    effort,
    sequence: episodes.join(""),
    style: rounded([
      ...surfaceFeatures(distinct),
      ...vocabularyFeatures(distinct),
      ...[distinct.size, workedOut, hedges].map(Math.log1p),
    ]),
    words: wordSet(tokens),
    ...solverAnswer(item, solution.join("\n")),
  };
}

/** The surface of the question, the options and the key, and how far the key stands out from the other options. */
function readability(item: Item, question: string[], options: string[][]): number[] {
  const key = tokenize(keyText(item));
  const others = options.filter((_, at) => item.options![at].key !== item.answer);
  const distractors = others.length > 0 ? others : [[]];
  const echoes = distractors.map((tokens) => overlap(question, tokens));
  return [
    ...[question, options.flat(), key].map(countTokens).flatMap(surfaceFeatures),
    Math.sign(options.length),
    mean(echoes),
    overlap(question, key) - Math.max(...echoes),
    mean(distractors.map((tokens) => overlap(key, tokens))),
    Math.log((1 + key.join("").length) / (1 + mean(distractors.map((tokens) => tokens.join("").length)))),
  ];
}

/** An item's features. `embedding` is that of `questionText(item)`. The item's label is never read. */
export function itemFeatures(item: Item, traces: readonly LabelledTrace[], embedding?: Float32Array): ItemFeatures {
  const question = tokenize(`${item.passage ?? ""}\n${item.stem ?? ""}`);
  const options = (item.options ?? []).map(({ text }) => tokenize(text));
  const choices = options.length > 0 ? options.flatMap((tokens) => [...tokens, "|"]) : tokenize(item.answer ?? "");
  const all = [...question, ...options.flat()];
  const given = new Set(all);
  return {
    version: FEATURES_VERSION,
    structure: rounded(structureFeatures(item)),
    readability: rounded(readability(item, question, options)),
    vocabulary: rounded(
      [question, options.flat(), tokenize(keyText(item))].map(countTokens).flatMap(vocabularyFeatures),
    ),
    words: wordSet(all),
    option_words: wordSet(choices),
    topics: packSet(new Set(item.topics?.map((topic) => hashWord(topic) % WORD_BUCKETS))),
    picture: refersToPicture(item),
    embedding: embedding && all.length > 0 ? pack(embedding) : undefined,
    traces: traces.map((trace) => traceFeatures(item, given, trace)),
    ratings: item.ratings?.length ? item.ratings : undefined,
  };
}
