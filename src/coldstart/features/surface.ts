/** A text's tokens, and what they show without being understood: its size, its punctuation and how rare its words are. */
import list from "../../../models/common-words.json" with { type: "json" };
import { hashWord, mix } from "../episodes/tokens.ts";

/** Words, TeX commands, numbers and single symbols. Scripts written without spaces give a token a character. */
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\\?[\p{L}\p{M}]+|\d+(?:\.\d+)?|\S/gu;
const PLAIN_TOKEN = /\\?[A-Za-z]+|\d+(?:\.\d+)?|\S/g;

/** Every length in the features is counted in these tokens, so that it does not depend on a solver's tokenizer. */
export function tokenize(text: string): string[] {
  return text.match(/[^ -~\s]/.test(text) ? TOKEN : PLAIN_TOKEN) ?? [];
}

export const isNumber = (token: string): boolean => token[0] >= "0" && token[0] <= "9";
export const isWord = (token: string): boolean =>
  (token[0] >= "a" && token[0] <= "z") ||
  (token[0] >= "A" && token[0] <= "Z") ||
  (token > "~" && /^\p{L}/u.test(token));

/** A token's hash, whatever its case. A number counts only by its size and whether it is a decimal. */
export function tokenHash(token: string): number {
  if (!isNumber(token)) return hashWord(token.toLowerCase());
  const point = token.indexOf(".");
  return mix(point < 0 ? 1 : 2, Math.min(4, point < 0 ? token.length : point));
}

/** How often each token occurs, in the order of first occurrence. */
export type TokenCounts = ReadonlyMap<string, { count: number }>;

export function countTokens(tokens: readonly string[]): TokenCounts {
  const counts = new Map<string, { count: number }>();
  for (const token of tokens) {
    const found = counts.get(token);
    if (found) found.count++;
    else counts.set(token, { count: 1 });
  }
  return counts;
}

export const SURFACE_WIDTH = 14;
/** Where the log of the count of characters stands among them. */
export const LOG_CHARACTERS = 1;

/** How a text looks: its size, the length of its words and sentences, its punctuation and its mathematics. */
export function surfaceFeatures(tokens: TokenCounts): number[] {
  let [characters, words, distinct, common, letters, long, veryLong] = [0, 0, 0, 0, 0, 0, 0];
  let [stops, commas, asides, numbers, operators, variables, fractions] = [0, 0, 0, 0, 0, 0, 0];
  tokens.forEach(({ count }, token) => {
    characters += count * token.length;
    if (isNumber(token)) {
      numbers += count;
      if (token.includes(".")) fractions += count;
    } else if (isWord(token)) {
      words += count;
      distinct++;
      // Names are long without being hard, so only lower-case words count towards vocabulary.
      if (token !== token.toLowerCase()) return;
      common += count;
      letters += count * token.length;
      if (token.length >= 7) long += count;
      if (token.length >= 10) veryLong += count;
      if (token.length === 1 && token !== "a") variables++;
    } else if (token === ",") commas += count;
    else if (".?!。".includes(token)) stops += count;
    else if (";:—(".includes(token)) asides += count;
    else if ("-+=^/<>\\−×÷≤≥".includes(token[0])) {
      operators += count;
      if (token.endsWith("frac")) fractions += count;
    }
  });
  return [
    ...[words, characters, commas, asides, numbers, operators, variables, fractions].map(Math.log1p),
    ...[long, veryLong, distinct, common].map((count) => count / (words + 1)),
    letters / (common + 1),
    Math.log((words + 1) / (stops + 1)),
  ];
}

/** The Jaccard similarity of two texts' tokens, whatever their case. */
export function overlap(first: readonly string[], second: readonly string[]): number {
  const [a, b] = [first, second].map((tokens) => new Set(tokens.map((token) => token.toLowerCase())));
  const shared = [...b].filter((token) => a.has(token)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

export const VOCABULARY_WIDTH = 4;

/** Ranks start here, so that the very commonest words differ little. An unlisted word takes the last rank. */
const [FIRST_RANK, UNCOMMON_RANK, UNLISTED_RANK] = [2000, 8000, 40_000];

let ranks: Map<string, number> | undefined;

/** How rare a text's lower-case English words are: their mean and highest log rank, and the shares uncommon and unlisted. */
export function vocabularyFeatures(tokens: TokenCounts): number[] {
  ranks ??= new Map(list.words.split(" ").map((word, at) => [word, FIRST_RANK + at]));
  let [count, sum, highest, uncommon, unlisted] = [0, 0, 0, 0, 0];
  for (const token of tokens.keys()) {
    if (!/^[a-z]{3,}$/.test(token)) continue;
    const rank = ranks.get(token) ?? UNLISTED_RANK;
    const rarity = Math.log(rank / FIRST_RANK);
    count++;
    sum += rarity;
    highest = Math.max(highest, rarity);
    if (rank > UNCOMMON_RANK) uncommon++;
    if (rank === UNLISTED_RANK) unlisted++;
  }
  return [highest, ...[sum, uncommon, unlisted].map((total) => total / Math.max(1, count))];
}
