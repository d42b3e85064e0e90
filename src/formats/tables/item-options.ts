import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import { isObject } from "../files/json.ts";
import { quoted, RecordFault } from "../files/reading.ts";
import type { Item } from "../item.ts";
import { lettered, optionLetter, type Option } from "../questions/options.ts";
import { listOf, proseOf } from "./item-cells.ts";
import { isBlank, textOf, type Row, type Table } from "./table.ts";

/** Where a sheet keeps its options: a column each, under a key, or only the wrong ones beside the answer. */
export interface OptionColumns {
  keyed: { key: string; column: number }[];
  distractors: number[];
}

const OPTION = /^(?:option|choice|answer|opt|alternative)([a-z]|\d\d?)$/;
const DISTRACTOR = /^(?:distractor|(?:wrong|incorrect)(?:answer|option)?)\d*$/;

/** Columns named A, B, C: the options of an author's sheet, unless they hold the parameters a, b, c. */
function letterColumns(table: Table, keys: (string | undefined)[], answer: number): number[] {
  const columns: number[] = [];
  for (let letter = optionLetter(0); keys.includes(letter.toLowerCase()); letter = optionLetter(columns.length)) {
    const capital = table.header.indexOf(letter);
    columns.push(capital >= 0 ? capital : keys.indexOf(letter.toLowerCase()));
  }
  if (columns.length < 2) return [];
  const worded = table.sample.some((row) =>
    columns.some((at) => !isMissing(row[at]) && Number.isNaN(smallNumber(row[at]))),
  );
  const namesOne = (row: Row): boolean =>
    /^\s*[a-z]\s*$/i.test(String(row[answer])) || columns.some((at) => row[at] === row[answer]);
  const keyed = table.sample.filter((row) => !isBlank(row[answer]));
  return worded || columns.length > 3 || (keyed.length > 0 && keyed.every(namesOne)) ? columns : [];
}

export function findOptionColumns(
  table: Table,
  keys: (string | undefined)[],
  columns: { stem: number; answer: number; options: number },
): OptionColumns {
  const distractors = keys.flatMap((key, column) => (DISTRACTOR.test(key ?? "") ? [column] : []));
  let keyed = keys.flatMap((name, column) => {
    const key =
      name === "options" || name === "choices" || name === "answers" ? undefined : OPTION.exec(name ?? "")?.[1];
    return key === undefined ? [] : [{ key: key.toUpperCase(), column }];
  });
  if (keyed.length === 0 && distractors.length === 0 && columns.options < 0 && columns.stem >= 0)
    keyed = letterColumns(table, keys, columns.answer).map((column, index) => ({ key: optionLetter(index), column }));
  return { keyed: keyed.sort((x, y) => x.key.localeCompare(y.key, "en", { numeric: true })), distractors };
}

/** Options from one cell: JSON, or texts between bars, semicolons or line breaks, which may begin "A)". */
function optionsInCell(cell: unknown, exact: boolean): Option[] {
  if (isObject(cell))
    return Object.entries(cell).map(([key, text]) => ({ key, text: textOf(text, true, "an option") }));
  const texts = listOf(cell, exact, "options").map((option) => textOf(option, true, "an option"));
  const prefixed = texts.every((text, index) => new RegExp(`^\\(?${optionLetter(index)}[).:] `, "i").test(text));
  return lettered(prefixed ? texts.map((text) => text.slice(text.indexOf(" ")).trim()) : texts);
}

const isKeyed = (options: unknown[]): options is Option[] => options.every(isObject);

/** Reads a row's options, and its answer as the key of one of them. */
export function optionReader(
  table: Table,
  { keyed, distractors }: OptionColumns,
  columns: { answer: number; options: number },
): (row: Row) => Pick<Item, "options" | "answer"> {
  const { exact } = table;
  const answerOf = (row: Row): string | undefined => proseOf(row[columns.answer], exact, "answer");
  const optionsOf = (row: Row): Option[] =>
    keyed.length === 0
      ? optionsInCell(row[columns.options], exact)
      : keyed.flatMap(({ key, column }) => {
          const text = isBlank(row[column]) ? undefined : proseOf(row[column], exact, "an option");
          return text === undefined ? [] : [{ key, text }];
        });
  const withText = (options: Option[], answer: string): Option | undefined =>
    options.find(({ text }) => text === answer) ??
    options.find(({ text }) => text.toLowerCase() === answer.toLowerCase());
  const withKey = (options: Option[], answer: string): Option | undefined => {
    const key = answer.replace(/^(?:option|choice)[ _]?|^\(|[).]$/gi, "").toUpperCase();
    return options.find((option) => option.key.toUpperCase() === key);
  };

  /** "2" may be an option's text, key or place. The sheet's other answers show which its author writes. */
  let style: "text" | "key" | "place from 0" | "place from 1" | undefined;
  const readings = {
    key: withKey,
    text: withText,
    "place from 1": (options: Option[], answer: string): Option | undefined => options[Number(answer) - 1],
    "place from 0": (options: Option[], answer: string): Option | undefined => options[Number(answer)],
  };
  const keyOf = (options: Option[], answer: string): string => {
    style ??= (Object.keys(readings) as (keyof typeof readings)[]).find((name) =>
      table.sample.every((row) => {
        const [others, given] = [optionsOf(row), answerOf(row)];
        return others.length === 0 || !given || readings[name](others, given);
      }),
    );
    // Programs count from 0 and people from 1, and a file in which no answer is 0 does not say which.
    if (exact && style === "place from 1" && table.sample.every((row) => Number(answerOf(row)) < optionsOf(row).length))
      throw new RecordFault(
        `answer is ${answer}, which may count the options from 0 or from 1. Give the option's letter or text.`,
      );
    style ??= "key";
    const option = readings[style](options, answer) ?? withKey(options, answer) ?? withText(options, answer);
    const several = option ? [option] : answer.split(/[,;|]/).map((part) => withKey(options, part.trim()));
    if (several.every((found) => found !== undefined)) return several.map(({ key }) => key).join(",");
    throw new RecordFault(
      `answer is ${quoted(answer)}, which is none of the options (${options.map(({ key }) => key).join(", ")}).`,
    );
  };

  return (row) => {
    const answer = answerOf(row);
    const wrong = distractors.flatMap((column) => proseOf(row[column], exact, "an option") || []);
    if (answer !== undefined && wrong.length > 0) {
      // Sorted, so that the right option is not always the first.
      const options = lettered([answer, ...wrong].sort((x, y) => x.localeCompare(y, "en", { numeric: true })));
      return { options, answer: withText(options, answer)!.key };
    }
    const cell = row[columns.options];
    const given = isObject(cell) ? [] : listOf(cell, exact, "options");
    if ((given.length > 0 || Array.isArray(cell) || cell === "[]") && isKeyed(given)) return { options: given, answer };
    const options = optionsOf(row);
    return options.length === 0 ? { answer } : { options, answer: answer && keyOf(options, answer) };
  };
}
