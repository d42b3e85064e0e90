import type { Item } from "../../records/item.ts";

/** What a solver concluded. */
export interface SolverAnswer {
  /** Whether it stated a final answer at all. */
  answered: boolean;
  /** The key of the option that it chose, where the item has options. */
  option: string | null;
  /** Null where that cannot be told: there is no key or no answer, or the two are texts that may mean the same. */
  correct: boolean | null;
}

/** Only the end of a solution is searched. */
const TAIL = 2000;
const STATED = /(?:answer|choice|option)\W{0,6}?(?:is\b|:)[\s*_:$]{0,12}([^\n]{1,200})/gi;

function lastBoxed(text: string): string | undefined {
  const opening = text.lastIndexOf("boxed{");
  if (opening < 0) return undefined;
  const start = opening + "boxed{".length;
  for (let at = start, depth = 1; at < text.length; at++) {
    if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return text.slice(start, at);
  }
  return undefined;
}

/** Text without its TeX and Markdown dress. */
function bare(text: string): string {
  return text
    .replace(/\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g, "$1/$2")
    .replace(/\\(?:text\w*|math\w+|left|right|[ ,;!()[\]])|\^\{?\\circ|\\?[$%]|[{}*°]/g, "")
    .replace(/−/g, "-")
    .trim()
    .replace(/\.$/, "");
}

const same = (a: string, b: string): boolean =>
  a.replace(/\s/g, "").toLowerCase() === b.replace(/\s/g, "").toLowerCase();

function asNumber(text: string): number | undefined {
  const match = /^(-?\d*\.?\d+)(?:\/(-?\d*\.?\d+))?$/.exec(text.replace(/\s|(?<=\d),(?=\d{3}\b)/g, ""));
  return match ? Number(match[1]) / Number(match[2] ?? 1) : undefined;
}

function chosenOption(stated: string, options: NonNullable<Item["options"]>): string | null {
  // A key stands alone or before punctuation: "A" and "(A) 15" are choices, and "A triangle" is not.
  const lead = /^(?:(?:option|choice)\s+)?\(?([^\s().:,]+)(?:[).:,]|$)/i.exec(stated)?.[1];
  const choice =
    options.find(({ key }) => key === stated) ??
    options.find(({ text }) => same(bare(text), stated)) ??
    options.find(({ key }) => key === lead);
  return choice?.key ?? null;
}

function matchesKey(stated: string, keys: string[]): boolean | null {
  // A key may list the forms that it accepts: "0.5, 1/2".
  const forms = keys.flatMap((key) => [key, ...key.split(/, /)]).map(bare);
  if (forms.some((form) => same(form, stated))) return true;
  const given = asNumber(stated);
  const numbers = forms.map(asNumber).filter((number) => number !== undefined);
  if (given === undefined || numbers.length === 0) return null;
  return numbers.some((number) => Math.abs(given - number) <= 1e-3 * Math.abs(number));
}

/** Reads the final answer of a solution: the last boxed one, or else the last "the answer is". */
export function solverAnswer(item: Item, solution: string): SolverAnswer {
  const tail = solution.slice(-TAIL);
  const stated = bare(lastBoxed(tail) ?? [...tail.matchAll(STATED)].at(-1)?.[1] ?? "");
  if (stated === "") return { answered: false, option: null, correct: null };
  const keys = [item.answer ?? [], item.also_accept ?? []].flat();
  if (!item.options?.length) return { answered: true, option: null, correct: matchesKey(stated, keys) };
  const option = chosenOption(stated, item.options);
  const right = item.options.filter(({ key, text }) => keys.includes(key) || keys.includes(text));
  const correct = option === null || right.length === 0 ? null : right.some(({ key }) => key === option);
  return { answered: true, option, correct };
}

export interface SolverConsensus {
  option: string;
  /** How many solvers chose it, and how many chose any option. */
  votes: number;
  solvers: number;
}

/** The option that at least two solvers, and three in four, prefer to the key: a sign of a mis-keyed item. */
export function consensusAgainstKey({
  traces,
  picture,
}: {
  traces: SolverAnswer[];
  picture: boolean;
}): SolverConsensus | undefined {
  // Solvers that cannot see the picture are guessing.
  if (picture) return undefined;
  const choices = traces.filter(({ option, correct }) => option !== null && correct !== null);
  for (const { option, correct } of choices) {
    const votes = choices.filter((other) => other.option === option).length;
    if (!correct && votes >= Math.max(2, 0.75 * choices.length)) {
      return { option: option!, votes, solvers: choices.length };
    }
  }
  return undefined;
}
