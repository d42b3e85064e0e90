import type { Sentence } from "./episode.ts";
import { END, hashWord, mix, Tokens } from "./tokens.ts";
import { magnitude, share, TraceContext } from "./trace-context.ts";

/** A trace's sentences as weighted, hashed features. Sentence `i` has those from `bounds[i]` up to `bounds[i + 1]`. */
export interface SentenceFeatures {
  keys: Int32Array;
  weights: Float32Array;
  bounds: Int32Array;
}

/** Of a long sentence, only this many words from the start and from the end are read. */
const HEAD = 40;
const TAIL = 8;
const FEATURES_PER_WORD = 3;
/** At least as many as `shape` and `TraceContext` give together. */
const OTHER_FEATURES = 28;
const OTHER_WEIGHT = 0.5;

/** How a sentence opens and closes, and how much of it is mathematics. Each entry is a feature of its own kind. */
function shape(tokens: Tokens): number[] {
  const { wordCount, count, symbols } = tokens;
  const word = (at: number): number => (at >= 0 && at < wordCount ? tokens.words[at] : END);
  const lead = tokens.afterFillers();
  return [
    word(0),
    mix(word(0), word(1)),
    word(lead),
    mix(word(lead), word(lead + 1)),
    mix(mix(word(lead), word(lead + 1)), word(lead + 2)),
    mix(word(lead), share(symbols, count, 2)),
    word(wordCount - 1),
    mix(word(wordCount - 2), word(wordCount - 1)),
    magnitude(count),
    magnitude(count - symbols),
    share(symbols, count, 5),
    mix(magnitude(tokens.equals), magnitude(tokens.numbers)),
  ];
}

const [WORD, PAIR, GAPPED_PAIR] = ["word", "pair", "gapped pair"].map(hashWord);

/**
 * What the labeller sees of each sentence: its words and word pairs, its shape, and its place in the trace.
 * The shipped labeller was trained on exactly these, so a change here needs a retraining.
 */
export function sentenceFeatures(stem: string, sentences: readonly Sentence[]): SentenceFeatures {
  // Lower case can be twice as long as the text.
  const capacity = sentences.reduce(
    (sum, { text }) => sum + FEATURES_PER_WORD * Math.min(2 * text.length, HEAD + TAIL) + OTHER_FEATURES,
    0,
  );
  const keys = new Int32Array(capacity);
  const weights = new Float32Array(capacity);
  const bounds = new Int32Array(sentences.length + 1);
  let size = 0;
  const add = (kind: number, value: number, weight: number): void => {
    keys[size] = mix(kind, value);
    weights[size++] = weight;
  };

  const tokens = new Tokens();
  const context = new TraceContext(stem, sentences, tokens);
  sentences.forEach(({ text }, index) => {
    const { words, wordCount } = tokens.read(text);
    const weight = 1.5 / Math.sqrt(Math.min(wordCount, HEAD + TAIL) + 4);
    for (let at = 0; at < wordCount; at++) {
      if (at === HEAD) at = Math.max(at, wordCount - TAIL);
      add(WORD, words[at], weight);
      if (at > 0) add(PAIR, mix(words[at - 1], words[at]), weight);
      if (at > 1) add(GAPPED_PAIR, mix(words[at - 2], words[at]), 0.7 * weight);
    }
    [...shape(tokens), ...context.next(tokens)].forEach((value, kind) => add(kind + 1, value, OTHER_WEIGHT));
    bounds[index + 1] = size;
  });
  return { keys: keys.subarray(0, size), weights: weights.subarray(0, size), bounds };
}
