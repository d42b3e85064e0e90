import type { Sentence } from "./episode.ts";
import { END, hashWord, mix, type Tokens } from "./tokens.ts";

/** Grows by one each time the count doubles. */
export const magnitude = (count: number): number => 32 - Math.clz32(count);

/** A fraction, rounded to one of `steps`. */
export const share = (part: number, whole: number, steps: number): number =>
  whole > 0 ? Math.round((steps * part) / whole) : -1;

const CONCLUDING = ["answer", "boxed"].map(hashWord);
const CHECKING = new Set(["check", "verify", "confirm", "double", "recheck", "sure"].map(hashWord));
const FULL_STOP = hashWord(".");
const ANSWER_TOKENS = 24;
/** Sentences this early restate the question, so what looks like an answer there is not one. */
const OPENING = 4;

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

/** The tokens in the trace's last box, or else those of its last sentence. */
function finalAnswer(sentences: readonly Sentence[], tokens: Tokens): number[] {
  const text = (sentences.findLast((sentence) => sentence.text.includes("\\boxed")) ?? sentences.at(-1))?.text ?? "";
  const { exact, count } = tokens.read(text.slice(Math.max(text.lastIndexOf("\\boxed"), 0)).replace(/\\[a-z]+/g, " "));
  return [...new Set(exact.subarray(0, Math.min(count, ANSWER_TOKENS)))].filter((token) => token !== FULL_STOP);
}

/**
 * Where each sentence stands in its trace, and what it repeats: the question (reading), earlier sentences (verifying)
 * or the final answer (answering).
 */
export class TraceContext {
  private readonly inStem: Seen;
  private readonly earlier: Seen;
  private readonly answer: number[];
  private readonly thinking: number;
  private index = 0;
  private conclusions = 0;
  private answersGiven = 0;
  private lastCheck = -Infinity;

  constructor(
    stem: string,
    private readonly sentences: readonly Sentence[],
    tokens: Tokens,
  ) {
    this.inStem = new Seen(stem.length);
    tokens.read(stem);
    for (let at = 1; at < tokens.count; at++) this.inStem.add(tokens.pair(at));
    for (let at = 2; at < tokens.count; at++) this.inStem.add(tokens.triple(at));
    this.earlier = new Seen(sentences.reduce((sum, { text }) => sum + text.length, 0));
    this.answer = finalAnswer(sentences, tokens);
    this.thinking = sentences.filter(({ part }) => part === "think").length;
  }

  /** The next sentence's features, given its tokens. Each entry is a feature of its own kind. */
  next(tokens: Tokens): number[] {
    const { thinking, sentences, index } = this;
    const thinks = sentences[index].part === "think";
    /** Thinking, the solution after it, or a solution with no thinking. */
    const place = thinks ? 0 : thinking > 0 ? 1 : 2;
    const length = thinks ? thinking : sentences.length - thinking;
    const position = Math.max(thinks ? index : index - thinking, 0);
    const words = tokens.words.subarray(0, tokens.wordCount);
    if (words.some((word) => CHECKING.has(word))) this.lastCheck = index;
    const features = [
      mix(place, words[tokens.afterFillers()] ?? END),
      mix(place, Math.min(magnitude(position), 6)),
      mix(place, Math.min(magnitude(Math.max(length - 1 - position, 0)), 5)),
      mix(place, share(position, length, 5)),
      mix(place, Math.min(this.conclusions, 2)),
      magnitude(Math.min(index - this.lastCheck, 32)),
      ...this.repetition(tokens, place),
      ...this.answering(tokens, place),
    ];
    if (index >= OPENING && CONCLUDING.some((word) => words.includes(word))) this.conclusions++;
    this.index++;
    return features;
  }

  private repetition(tokens: Tokens, place: number): number[] {
    const { count } = tokens;
    let [pairsQuoted, triplesQuoted, repeated] = [0, 0, 0];
    for (let at = 1; at < count; at++) if (this.inStem.has(tokens.pair(at))) pairsQuoted++;
    for (let at = 2; at < count; at++) {
      const triple = tokens.triple(at);
      if (this.inStem.has(triple)) triplesQuoted++;
      if (this.earlier.has(triple)) repeated++;
    }
    for (let at = 2; at < count; at++) this.earlier.add(tokens.triple(at));
    return [
      share(pairsQuoted, count - 1, 6),
      mix(magnitude(triplesQuoted), Math.min(magnitude(this.index), 4)),
      mix(place, share(repeated, count - 2, 4)),
    ];
  }

  private answering(tokens: Tokens, place: number): number[] {
    const { answer } = this;
    const exact = tokens.exact.subarray(0, tokens.count);
    const found = answer.filter((token) => exact.includes(token)).length;
    const hasAnswer = found > 0 && found >= 0.75 * answer.length;
    const endsInAnswer = hasAnswer && exact.subarray(-4).some((token) => answer.includes(token));
    const features = [
      mix(share(found, answer.length, 4), Math.min(magnitude(answer.length), 3)),
      mix(Number(hasAnswer), tokens.wordCount > 0 ? tokens.words[0] : END),
      mix(Number(hasAnswer) + Number(endsInAnswer), Math.min(tokens.equals, 2)),
      mix(place, Math.min(magnitude(this.answersGiven), 4)),
    ];
    if (endsInAnswer && this.index >= OPENING) this.answersGiven++;
    return features;
  }
}
