import { InvalidArgumentError, Option, type Command } from "commander";
import { numberOption } from "./options.ts";

export type { ReadOptions } from "../formats/files/options.ts";

export function addMapping(text: string, map: Record<string, string> = {}): Record<string, string> {
  // A comma parts two mappings only before another field, as a column's name may hold one.
  const pairs = text.split(/,\s*(?=\w+=)/).map((pair) => /^(\w+)=(.*)$/s.exec(pair)?.slice(1));
  if (pairs.includes(undefined)) throw new InvalidArgumentError("Write FIELD=COLUMN, such as learner=Candidate.");
  return { ...map, ...Object.fromEntries(pairs as string[][]) };
}

export function addJoin(text: string, joins: Record<string, string> = {}): Record<string, string> {
  const [, from, to] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (!from) throw new InvalidArgumentError('Write the id in the file and the id in the bank, such as "Q. 1=metals".');
  return { ...joins, [from]: to };
}

export function addToList(text: string, list: string[] = []): string[] {
  return [...list, text];
}

/** Adds pairs such as "1=0,2=1". A name may hold a comma or an equals sign, as its number ends it. */
function addNumbers(
  example: string,
  least: number,
): (text: string, known?: Record<string, number>) => Record<string, number> {
  return (text, known) => {
    const pairs = text.split(/(?<==-?[\d.]+),\s*/).map((pair) => /^(.*)=(-?[\d.]+)$/s.exec(pair));
    if (pairs.includes(null)) throw new InvalidArgumentError(`Write such as ${example}.`);
    return { ...known, ...Object.fromEntries(pairs.map((pair) => [pair![1], numberOption(least, 1e6)(pair![2])])) };
  };
}

/** A number for every item, or one for each. Given both, the first is for the items that the second leaves out. */
function addMaxima(text: string, known?: number | Record<string, number>): number | Record<string, number> {
  const each = text.includes("=");
  if (!each && typeof known !== "object") return numberOption(0.001, 1e6)(text);
  return addNumbers("2, or q1=2,q2=5", 0.001)(
    each ? text : `*=${text}`,
    typeof known === "number" ? { "*": known } : known,
  );
}

function encodingLabel(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError("Give an encoding such as windows-1252, utf-16 or shift_jis.");
  }
}

/** Adds the options of `ReadOptions` to a command that reads a file. Pass its parsed options to the reader as they are. */
export function addReadOptions(command: Command, holds: "responses" | "items" | "any" = "any"): Command {
  const options = [
    new Option(
      "--map <field=column>",
      "the column that holds a field, or A+B for an id in two; may be repeated",
    ).argParser(addMapping),
    new Option("--ignore <column>", "a column to leave out; may be repeated").argParser(addToList),
    new Option("--item-prefix <text>", "put before every item's id"),
    new Option("--sheet <name>", "the sheet of a workbook"),
    new Option("--decimal <mark>", "the decimal mark, if the file does not show it").choices([".", ","]),
    new Option("--encoding <name>", "the text's encoding, if it is not UTF-8").argParser(encodingLabel),
  ];
  if (holds !== "items")
    options.push(
      new Option("--max-marks <n>", "full marks, if the file gives none: 2, or q1=2,q2=5").argParser(addMaxima),
      new Option("--codes <code=n>", "what the file's own outcomes are worth: 1=0,2=1").argParser(
        addNumbers("1=0,2=1", -1e6),
      ),
      new Option("--item-columns <pattern>", "the headings of a matrix's items, such as Q*"),
      new Option("--transpose", "the matrix has a column for each learner"),
      new Option("--namesakes <people>", "whether rows with one name are one person").choices(["same", "different"]),
      new Option("--min-marks <n>", "a wrong answer's marks, under negative marking").argParser(numberOption(-1e6, 0)),
      new Option("--learner-prefix <text>", "put before every learner's id"),
      new Option("--missing <code>", "an outcome that means no answer, such as 9; may be repeated").argParser(
        addToList,
      ),
      new Option("--dates <order>", "how 01/02/2027 is meant, if the file does not show it").choices(["dmy", "mdy"]),
    );
  for (const option of options) command.addOption(option.helpGroup("Reading the file:"));
  return command;
}
