import type { Sentence } from "./episode.ts";
import { END, hashWord, mix, Tokens } from "./tokens.ts";

/** A trace's sentences as weighted, hashed features. Sentence `i` has those from `bounds[i]` up to `bounds[i + 1]`. */
export interface SentenceFeatures {
  keys: Int32Array;
  weights: Float32Array;
  bounds: Int32Array;
}

/** Of a long sentence, only this many words from the start and from the end are read. */
const HEAD = 40;
const TAIL = 8;
const MOST_FEATURES = 2 * (HEAD + TAIL) + 24;
const CONCLUDING = new Set(["answer", "boxed"].map(hashWord));
const CHECKING = new Set(["check", "verify", "confirm", "double", "recheck", "sure"].map(hashWord));

/** Grows by one each time the count doubles. */
const magnitude = (count: number): number => 32 - Math.clz32(count);
const share = (part: number, whole: number, steps: number): number => (whole ? Math.round((steps * part) / whole) : -1);

/** A set of hashes, as bits. A rare false match does no harm here. */
class Seen {
  private readonly bits: Int32Array;

  constructor(characters: number) {
    this.bits = new Int32Array(2 ** magnitude(characters + 64));
  }

  has(hash: number): boolean {
    return (this.bits[(hash >>> 5) & (this.bits.length - 1)] & (1 << hash)) !== 0;
  }

  add(hash: number): void {
    this.bits[(hash >>> 5) & (this.bits.length - 1)] |= 1 << hash;
  }
}

/**
 * What the labeller sees of each sentence: its words and word pairs, with formulas reduced to their kind; how it opens
 * and closes; how much of it repeats the question (reading) or earlier sentences (verifying); and where it stands.
 * The shipped labeller was trained on exactly these, so a change here needs a retraining.
 */
export function sentenceFeatures(stem: string, sentences: readonly Sentence[]): SentenceFeatures {
  const characters = sentences.reduce((sum, { text }) => sum + text.length, 0);
  const capacity = Math.min(sentences.length * MOST_FEATURES, 2 * characters + sentences.length * 24);
  const keys = new Int32Array(capacity);
  const weights = new Float32Array(capacity);
  const bounds = new Int32Array(sentences.length + 1);
  let size = 0;
  const add = (kind: number, value: number, weight = 0.5): void => {
    keys[size] = mix(kind, value);
    weights[size++] = weight;
  };

  const tokens = new Tokens().read(stem);
  const inStem = new Seen(stem.length);
  for (let at = 1; at < tokens.count; at++) inStem.add(tokens.pair(at));
  const earlier = new Seen(characters);
  const thinking = sentences.filter(({ part }) => part === "think").length;
  let conclusions = 0;
  let lastCheck = -Infinity;

  sentences.forEach(({ text, part }, index) => {
    const { words, wordCount, count } = tokens.read(text);
    const thinks = part === "think";
    const first = thinks ? 0 : thinking;
    const length = thinks ? thinking : sentences.length - thinking;
    const place = thinks ? 0 : thinking ? 1 : 2;
    const word = (at: number): number => (at >= 0 && at < wordCount ? words[at] : END);

    let concludes = false;
    const weight = 1.5 / Math.sqrt(Math.min(wordCount, HEAD + TAIL) + 4);
    for (let at = 0; at < wordCount; at++) {
      if (at === HEAD) at = Math.max(at, wordCount - TAIL);
      add(1, words[at], weight);
      if (at > 0) add(2, mix(words[at - 1], words[at]), weight);
      concludes ||= CONCLUDING.has(words[at]);
      if (CHECKING.has(words[at])) lastCheck = index;
    }
    const lead = tokens.afterFillers();
    add(3, word(0));
    add(4, mix(word(0), word(1)));
    add(5, word(lead));
    add(6, mix(word(lead), word(lead + 1)));
    add(7, mix(mix(word(lead), word(lead + 1)), word(lead + 2)));
    add(8, word(wordCount - 1));
    add(9, mix(word(wordCount - 2), word(wordCount - 1)));

    let quoted = 0;
    let repeated = 0;
    for (let at = 1; at < count; at++) {
      if (inStem.has(tokens.pair(at))) quoted++;
      if (at > 1 && earlier.has(tokens.triple(at))) repeated++;
    }
    for (let at = 2; at < count; at++) earlier.add(tokens.triple(at));
    add(10, share(quoted, count - 1, 6));
    add(11, mix(place, share(repeated, Math.max(count - 2, 0), 4)));
    add(12, magnitude(count));
    add(13, share(tokens.symbols, count, 5));
    add(14, mix(magnitude(tokens.equals), magnitude(tokens.numbers)));
    add(15, magnitude(count - tokens.symbols));
    add(16, mix(place, Math.min(magnitude(Math.max(index - first, 0)), 6)));
    add(17, mix(place, Math.min(magnitude(Math.max(first + length - 1 - index, 0)), 5)));
    add(18, mix(place, share(index - first, length, 5)));
    add(19, mix(place, Math.min(conclusions, 2)));
    add(20, magnitude(Math.min(index - lastCheck, 32)));
    if (concludes && index > 3) conclusions++;
    bounds[index + 1] = size;
  });
  return { keys: keys.subarray(0, size), weights: weights.subarray(0, size), bounds };
}
