import type { ImportChoices } from "../../client/import-file.ts";
import type { ReadOptions } from "../../formats/read.ts";

interface Field {
  label: string;
  example?: string;
  /** The values that it can take, with their names. */
  values?: Record<string, string>;
  /** From the text typed to the option's value. It throws where the text cannot be read. */
  parse?: (text: string) => unknown;
}

const list = (text: string): string[] => text.split(";").flatMap((part) => part.trim() || []);

function number(text: string, least: number, most: number): number {
  const value = Number(text.replace(",", ".").replace("−", "-"));
  if (!(value >= least && value <= most)) throw new Error(`write a number from ${least} to ${most}`);
  return value;
}

const fullMarks = (text: string): number => number(text, 0.001, 1e6);

function pairs<Value>(text: string, value: (text: string) => Value): Record<string, Value> {
  // A comma parts two pairs as well, as it does in the readers' advice.
  const entries = list(text.replace(/(?<==[^;=,]*),(?=[^;=]+=)/g, ";")).map((pair) => {
    const [name, rest] = pair.split(/\s*=\s*(.*)/s, 2) as (string | undefined)[];
    if (!name || rest === undefined) throw new Error("write pairs such as a=b, with a semicolon between them");
    return [name, value(rest)];
  });
  return Object.fromEntries(entries) as Record<string, Value>;
}

/** What a visitor can say of a file, by the flag of `itemwise import` that says the same. */
export const FIELDS = {
  "max-marks": {
    label: "Full marks",
    example: "10, or q1=2; q2=5",
    parse: (text) => (text.includes("=") ? pairs(text, fullMarks) : fullMarks(text)),
  },
  codes: {
    label: "What each code is worth",
    example: "1=0; 2=1",
    parse: (text) => pairs(text, (worth) => number(worth, -1e6, 1e6)),
  },
  "min-marks": { label: "Marks for a wrong answer", example: "-1", parse: (text) => number(text, -1e6, 0) },
  missing: { label: "Codes for no answer", example: "9; -99", parse: list },
  "item-prefix": { label: "Put before each item's id", example: "quiz-2/" },
  "learner-prefix": { label: "Put before each learner's id", example: "class-2/" },
  "item-columns": { label: "Headings of the items", example: "Q*" },
  transpose: { label: "Learners are in", values: { columns: "Columns, along the top" }, parse: Boolean },
  namesakes: { label: "Rows with one name are", values: { same: "One person", different: "Different people" } },
  map: {
    label: "Columns for fields",
    example: "learner=Candidate; item=Question",
    parse: (text) => pairs(text, String),
  },
  ignore: { label: "Columns to leave out", example: "Notes; Total", parse: list },
  sheet: { label: "Sheet", example: "Sheet1" },
  dates: { label: "Order of dates", values: { dmy: "Day first", mdy: "Month first" } },
  decimal: { label: "Decimal mark", values: { ".": "A point, as in 2.5", ",": "A comma, as in 2,5" } },
  encoding: { label: "Encoding", example: "windows-1252", parse: (text) => new TextDecoder(text).encoding },
  match: { label: "Match questions", values: { position: "Also by position", none: "By exact id alone" } },
  join: { label: "The bank's item for a question", example: "Q. 1=metals", parse: (text) => pairs(text, String) },
  retake: { label: "Name of this sitting", example: "resit" },
} satisfies Record<string, Field> as Record<string, Field>;

/** What has been typed or chosen, by flag. */
export type Texts = Record<string, string>;

export const flagOf = (option: string): string => option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const optionOf = (flag: string): string => flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
const given = (texts: Texts): [string, string][] => Object.entries(texts).filter(([, text]) => text.trim() !== "");

export function optionsOf(texts: Texts): ReadOptions & ImportChoices {
  const entries = given(texts).map(([flag, text]) => {
    const { label, parse = String } = FIELDS[flag];
    try {
      return [optionOf(flag), parse(text.replace(/^"(.*)"$/s, "$1"))];
    } catch (cause) {
      throw new Error(`${label}: ${(cause as Error).message}.`, { cause });
    }
  });
  return Object.fromEntries(entries) as ReadOptions;
}

export function describeTexts(texts: Texts): string[] {
  return given(texts).map(([flag, text]) => `${FIELDS[flag].label}: ${FIELDS[flag].values?.[text] ?? text}.`);
}

const FLAG =
  /(?:\b([Pp])ass )?--([a-z][a-z-]*)( (?:"[^"]*"|\w+=\w+(?:,\w+=\w+)*|dmy|mdy|position|same|different|[.,](?= |$)))?/g;

/** The fields that a message advises. */
export function fieldsNamed(message: string): string[] {
  return Array.from(message.matchAll(FLAG), ([, , flag]) => flag).filter((flag) => Object.hasOwn(FIELDS, flag));
}

/** A message for the command line, with the page's fields in place of its flags. */
export function inPageWords(message: string): string {
  const parted = message.replace(/(--[a-z-]+ (?!and |or )\w+) (?=--)/g, "$1 and ");
  return parted.replace(FLAG, (whole, pass: string | undefined, flag: string, value?: string) => {
    if (!Object.hasOwn(FIELDS, flag)) return whole;
    const { label, values } = FIELDS[flag];
    const verb = pass === undefined ? "" : pass === "P" ? "Set " : "set ";
    const setting = value?.trim() ?? (flag === "transpose" ? "columns" : "");
    return `${verb}“${label}”${setting && `${verb ? "" : " set"} to ${values?.[setting] ? `“${values[setting]}”` : setting}`}`;
  });
}
