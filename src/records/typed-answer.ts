/** How strictly an item compares a typed answer with its key. */
export interface Strictness {
  caseSensitive?: boolean;
  /** How far a number may lie from the key. */
  tolerance?: number;
}

/** Characters that keyboards and word processors put in place of the plain one. */
const PLAIN_FORMS: [RegExp, string][] = [
  [/[‘’‚ʼ′`]/g, "'"],
  [/[“”„]|''/g, '"'],
  [/[−–—‐]/g, "-"],
  [/[×·⋅]/g, "*"],
  [/[÷⁄]/g, "/"],
  [/٫/g, "."],
  [/[٬،]/g, ","],
  [/\p{Cf}/gu, ""],
];
const DIGIT = /\p{Nd}/u;
const QUANTITY = /^([+-]?[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*)(e[+-]?\d+)? ?([\p{L}\p{Sc}%°].*)?$/u;
const DECIMAL = /^[+-]?\d*[.,]?\d*$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
/** A double tells apart any two decimals of this many digits. */
const EXACT_DIGITS = 15;

/** Unicode lays out each script's digits in runs of ten, from zero. */
function digitValue(digit: string): string {
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(digit.codePointAt(0)! - before - 1))) before++;
  return String(before % 10);
}

function plain(answer: string, { caseSensitive }: Strictness): string {
  // NFKC alone would turn 2³ into 23, and 1½ into 11/2.
  let text = answer
    .replace(/[⁰¹²³⁴-⁻]+/g, "^$&")
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .replaceAll("´", "'")
    .normalize("NFKC")
    .replace(/(?!\d)\p{Nd}/gu, digitValue);
  for (const [forms, form] of PLAIN_FORMS) text = text.replace(forms, form);
  text = text.replace(/\s+/g, " ").trim();
  return caseSensitive ? text : text.toLowerCase();
}

/** A space means something only between two letters or two digits: "a part", "1 1/2". */
function unspaced(text: string): string {
  return text.replace(/([\p{L}\p{M}] (?=\p{L})|\d (?=\d))| /gu, "$1");
}

/** What a written number may stand for. 3,142 is either of two, but nobody pads 1.5 to 1,500. */
function valuesOf(number: string): string[] {
  const separator = GROUPED.exec(number)?.[1];
  const grouped = separator === undefined ? [] : [number.replaceAll(separator, "").replace(",", ".")];
  if (!DECIMAL.test(number)) return grouped;
  if (separator !== ",") return [number.replace(",", ".")];
  return number.endsWith("0") ? grouped : [...grouped, number.replace(",", ".")];
}

function quantityOf(text: string): { values: number[]; unit: string; digits: number } | undefined {
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [, number, exponent = "", unit = ""] = match;
  const values = valuesOf(number).map((value) => Number(value + exponent));
  return { values: values.filter(Number.isFinite), unit: unspaced(unit), digits: number.replace(/\D/g, "").length };
}

function sameQuantity(answer: string, key: string, tolerance = 0): boolean {
  const [given, right] = [quantityOf(answer), quantityOf(key)];
  if (!given || !right || given.unit !== right.unit) return false;
  if (tolerance === 0 && Math.max(given.digits, right.digits) > EXACT_DIGITS) return false;
  // 3.145 is within 0.005 of 3.14, though not in binary.
  const reach = (value: number): number => tolerance && tolerance + 4 * Number.EPSILON * (Math.abs(value) + tolerance);
  return right.values.some((value) => given.values.some((typed) => Math.abs(typed - value) <= reach(value)));
}

/** An answer without what is only a way of typing it: its spacing, its script's digits, its kind of quotes, its case. */
export function canonicalAnswer(answer: string, strictness: Strictness = {}): string {
  return unspaced(plain(answer, strictness));
}

/** Whether a teacher would take a typed answer for the key. A full stop may follow it. */
export function isSameAnswer(answer: string, key: string, strictness: Strictness = {}): boolean {
  if (answer === key) return true;
  const [typed, right] = [plain(answer, strictness), plain(key, strictness)];
  return [typed, typed.replace(/(?<=[^.])[.。]$/, "")].some(
    (text) => unspaced(text) === unspaced(right) || sameQuantity(text, right, strictness.tolerance),
  );
}
