/** One hash from two, in order. It fits 30 bits, which JavaScript engines hold without boxing. */
export function mix(first: number, second: number): number {
  const hash = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** The hash that `Tokens` gives to a lower-case word. */
export function hashWord(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return hash;
}

export const END = hashWord("<end>");
const NUMBER = hashWord("<number>");
const TERM = hashWord("<term>");
const EQUATION = hashWord("<equation>");
const BOXED = hashWord("boxed");
const FILLERS = new Set(
  "so , okay ok alright hmm wait but and now then well actually first next also thus therefore hence : # -"
    .split(" ")
    .map(hashWord),
);
const FUNCTIONS = new Set("sin cos tan sec csc cot log ln mod sqrt gcd lcm pi theta".split(" ").map(hashWord));

const SKIP = 0;
const LETTER = 1;
const DIGIT = 2;
const PUNCTUATION = 3;
const RELATION = 4;
const SYMBOL = 5;

function classify(character: string): number {
  if (/[\s$*{}]/.test(character)) return SKIP;
  if (/[=<>≤≥≠≈≡]/.test(character)) return RELATION;
  if (/[.,:;?!"“”#]/.test(character)) return PUNCTUATION;
  if (/\d/.test(character)) return DIGIT;
  return /\p{L}/u.test(character) ? LETTER : SYMBOL;
}

const KINDS = new Int8Array(0x10000).fill(-1);
const kindOf = (code: number): number =>
  KINDS[code] >= 0 ? KINDS[code] : (KINDS[code] = classify(String.fromCharCode(code)));
const isApostrophe = (code: number): boolean => code === 0x27 || code === 0x2019;

/**
 * Reads a sentence as hashes, two ways. `exact` has every token, to find repeated text. In `words`, each run of
 * mathematics is one number, term or equation, so that what is learned does not depend on a problem's symbols.
 */
export class Tokens {
  exact = new Int32Array(256);
  count = 0;
  words = new Int32Array(256);
  wordCount = 0;
  /** How many of the tokens are mathematics, and how many of those are numbers and relations. */
  symbols = 0;
  numbers = 0;
  equals = 0;

  read(source: string): this {
    const text = source.toLowerCase();
    if (text.length > this.exact.length) {
      this.exact = new Int32Array(2 * text.length);
      this.words = new Int32Array(2 * text.length);
    }
    this.count = this.wordCount = this.symbols = this.numbers = this.equals = 0;
    for (let at = 0; at < text.length;) {
      const start = at;
      const code = text.charCodeAt(at++);
      const kind = kindOf(code);
      if (kind === SKIP) continue;
      const command = code === 0x5c;
      if (command && (at === text.length || kindOf(text.charCodeAt(at)) !== LETTER)) {
        at++;
        continue;
      }
      let hash = command ? 0 : mix(0, code);
      if (kind === LETTER || kind === DIGIT || command) {
        const run = kind === DIGIT ? DIGIT : LETTER;
        for (; at < text.length; at++) {
          const next = text.charCodeAt(at);
          const joins = run === DIGIT ? next === 0x2e : isApostrophe(next);
          if (kindOf(joins && at + 1 < text.length ? text.charCodeAt(at + 1) : next) !== run) break;
          hash = mix(hash, isApostrophe(next) ? 0x27 : next);
        }
      }
      this.exact[this.count++] = hash;
      if (kind === DIGIT) this.addMathematics(NUMBER);
      else if (kind === RELATION) this.addMathematics(EQUATION);
      else if (kind === PUNCTUATION || hash === BOXED || (code === 0x2d && start === 0)) this.addWord(hash);
      else if (kind === LETTER && isWord(text, start, at) && !FUNCTIONS.has(hash)) this.addWord(hash);
      else this.addMathematics(TERM);
    }
    return this;
  }

  pair(at: number): number {
    return mix(this.exact[at - 1], this.exact[at]);
  }

  triple(at: number): number {
    return mix(this.pair(at - 1), this.exact[at]);
  }

  /** Where the sentence proper begins, after "Okay, so" and the like. */
  afterFillers(): number {
    let at = 0;
    while (at < this.wordCount - 1 && FILLERS.has(this.words[at])) at++;
    return at;
  }

  private addWord(hash: number): void {
    this.words[this.wordCount++] = hash;
  }

  private addMathematics(kind: number): void {
    this.symbols++;
    if (kind === NUMBER) this.numbers++;
    if (kind === EQUATION) this.equals++;
    const last = this.wordCount > 0 ? this.words[this.wordCount - 1] : END;
    if (last !== NUMBER && last !== TERM && last !== EQUATION) this.addWord(kind);
    else if (last !== EQUATION) this.words[this.wordCount - 1] = kind === EQUATION ? EQUATION : TERM;
  }
}

/** A lone letter is a variable, except "a" and "I" before a word. */
function isWord(text: string, start: number, end: number): boolean {
  if (end - start > 1) return true;
  const beforeWord = text[end] === " " && end + 1 < text.length && kindOf(text.charCodeAt(end + 1)) === LETTER;
  return beforeWord && (text[start] === "a" || text[start] === "i");
}
