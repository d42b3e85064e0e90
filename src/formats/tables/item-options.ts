import { isMissing } from "../cells/missing.ts";
import { smallNumber } from "../cells/number.ts";
import { isObject } from "../files/json.ts";

import type { Item } from "../../records/item.ts";
import { lettered, optionLetter, type Option } from "../questions/naming.ts";
import { answerKeyReader } from "./answer-key.ts";
import { listOf } from "./item-cells.ts";
import { isBlank, optionalText, textOf, type Row, type Table } from "./table.ts";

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
  const prefixed = texts.every((text, index) => /^\(?(.)[).:] /.exec(text)?.[1].toUpperCase() === optionLetter(index));
  return lettered(prefixed ? texts.map((text) => text.slice(text.indexOf(" ")).trim()) : texts);
}

/** Options as the API takes them, which need no reading; undefined if the cell holds something else. */
function submittedOptions(cell: unknown, exact: boolean): Option[] | undefined {
  const given = isObject(cell) ? [] : listOf(cell, exact, "options");
  if (!given.every(isObject) || (given.length === 0 && !Array.isArray(cell) && cell !== "[]")) return undefined;
  const asText = (value: unknown): string => (typeof value === "number" ? String(value) : (value as string));
  return given.map(({ key, text }) => ({ key: asText(key), text: asText(text) }));
}

/** Reads a row's options, and its answer as the key of one of them. */
export function optionReader(
  table: Table,
  { keyed, distractors }: OptionColumns,
  columns: { answer: number; options: number },
): (row: Row) => Pick<Item, "options" | "answer"> {
  const { exact } = table;
  const answerOf = (row: Row): string | undefined => optionalText(row[columns.answer], exact, "answer");
  const optionsOf = (row: Row): Option[] =>
    keyed.length === 0
      ? (submittedOptions(row[columns.options], exact) ?? optionsInCell(row[columns.options], exact))
      : keyed
          .flatMap(({ key, column }) =>
            isBlank(row[column]) ? [] : { key, text: textOf(row[column], exact, "an option") },
          )
          .filter(({ text }) => text !== "NA");
  let keyOf: ReturnType<typeof answerKeyReader> | undefined;

  return (row) => {
    const answer = answerOf(row);
    const wrong = distractors.flatMap((column) => optionalText(row[column], exact, "an option") || []);
    if (answer !== undefined && wrong.length > 0) {
      // Sorted, so that the right option is not always the first.
      const texts = [answer, ...wrong].sort((x, y) => x.localeCompare(y, "en", { numeric: true }));
      return { options: lettered(texts), answer: optionLetter(texts.indexOf(answer)) };
    }
    const submitted = submittedOptions(row[columns.options], exact);
    if (submitted) return { options: submitted, answer };
    const options = optionsOf(row);
    if (options.length === 0 || !answer) return { options: options.length > 0 ? options : undefined, answer };
    keyOf ??= answerKeyReader(
      table.sample.map((other) => ({ options: optionsOf(other), answer: answerOf(other) })),
      exact,
    );
    return { options, answer: keyOf(options, answer) };
  };
}
