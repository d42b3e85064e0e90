import { sum } from "../../maths/statistics.ts";
import type { Item } from "../../records/item.ts";
import { isNumber, isWord, overlap, tokenize } from "./surface.ts";

/** The twelve features of "structural" difficulty prediction, which need no solver. */
export const STRUCTURE_NAMES = [
  "question_length",
  "word_count",
  "avg_word_length",
  "answer_entropy",
  "num_choices",
  "lexical_overlap",
  "negation_count",
  "question_type",
  "flesch_kincaid_grade",
  "unique_word_ratio",
  "max_option_length_ratio",
  "stem_overlap",
] as const;

const NEGATION = /\b(?:not|no|never|except|none|neither|nor|cannot|without)\b|n['’]t\b/gi;
const STARTERS = ["what", "which", "how", "why", "when", "where", "who"];

const wordsOf = (text: string): string[] => tokenize(text.toLowerCase()).filter((t) => isWord(t) || isNumber(t));

/** Runs of vowels, less a silent final e. */
function syllables(word: string): number {
  return Math.max(1, word.replace(/(?<=[^aeiouyl])e$/, "").match(/[aeiouy]+/g)?.length ?? 0);
}

/** The right answer as text, whether the key names an option or is the answer itself. */
export function keyText({ options = [], answer = "" }: Item): string {
  return options.find(({ key }) => key === answer)?.text ?? answer;
}

export function structureFeatures(item: Item): number[] {
  const question = [item.passage, item.stem].filter(Boolean).join("\n");
  const words = wordsOf(question);
  const count = Math.max(1, words.length);
  const options = (item.options ?? []).map(({ text }) => text);
  const lengths = options.map((text) => Math.max(1, text.length));
  const totalLength = sum(lengths);
  const shares = lengths.map((length) => length / totalLength);
  const sentences = Math.max(1, question.match(/[.?!](?=\s|$)/g)?.length ?? 0);
  const starter = wordsOf(item.stem ?? "").find((word) => STARTERS.includes(word));
  return [
    question.length,
    words.length,
    sum(words.map((word) => word.length)) / count,
    sum(shares.map((share) => share * Math.log2(1 / share))),
    options.length,
    overlap(words, wordsOf(options.join(" "))),
    question.match(NEGATION)?.length ?? 0,
    starter ? STARTERS.indexOf(starter) : STARTERS.length,
    (0.39 * words.length) / sentences + (11.8 * sum(words.map(syllables))) / count - 15.59,
    new Set(words).size / count,
    lengths.length > 0 ? Math.max(...lengths) / Math.min(...lengths) : 1,
    overlap(words, wordsOf(keyText(item))),
  ];
}
