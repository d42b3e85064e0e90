import { smallNumber } from "../cells/number.ts";
import { defined } from "../files/plain-values.ts";
import { RecordFault, type Reading } from "../files/reading.ts";
import { parametersSchema, type Item } from "../../records/item.ts";
import { headerKeys, type Columns } from "./columns.ts";
import { optionalNumber } from "./credit-cell.ts";
import { namesTotals } from "./rows.ts";
import type { Row, Table } from "./table.ts";

const FURTHER_SLOPE = /^a(?:[2-9]|\d\d)$/;
const FURTHER_STEP = /^(?:[bd]|tau|step|threshold)(?:[2-9]|\d\d)$/;
const SCALE_OR_CEILING = /^(?:d|u|scaling|scalingconstant|upper|upperasymptote)$/;

/**
 * Reads a row's parameters onto Itemwise's metric, c + (1 − c)·logistic(a·(θ − b)). Those of another model mean
 * something else, and are left out. `used` are the further columns that were read.
 */
export function parameterReader(
  table: Table,
  columns: Columns<"a" | "b" | "c" | "d" | "sd">,
  options: number[],
  reading: Reading,
): { used: number[]; read: (row: Row, line: number) => Item["parameters"] } {
  const keys = headerKeys(table, reading);
  const sample = table.sample.filter((row) => !row.some(namesTotals));
  const values = (column: number): number[] =>
    sample.map((row) => smallNumber(row[column])).filter((value) => !Number.isNaN(value));
  const named = (name: RegExp): number[] =>
    keys.flatMap((key = "", at) =>
      name.test(key) && at !== columns.d && !options.includes(at) && values(at).length > 0 ? at : [],
    );
  const dimensions = named(FURTHER_SLOPE).some((column) => values(column).some((slope) => slope !== 0));
  const steps = named(FURTHER_STEP);
  // "D" is the scaling constant of the normal metric, and "d" in catR the upper asymptote. Their values tell them apart.
  const isIntercept = (at: number): boolean =>
    sample.every(
      (row) => Math.abs(smallNumber(row[at]) + smallNumber(row[columns.a]) * smallNumber(row[columns.b])) < 0.02,
    );
  const others = named(SCALE_OR_CEILING).filter((at) => !isIntercept(at));
  const scale = others.find((at) => values(at).every((value) => value >= 1 && value < 1.8)) ?? -1;
  const ceiling = others.find((at) => at !== scale && values(at).every((value) => value > 0.5 && value <= 1)) ?? -1;

  const read = (row: Row, line: number): Item["parameters"] => {
    const [slope, given, c, d, sd] = (["a", "b", "c", "d", "sd"] as const).map((name) =>
      optionalNumber(row[columns[name]], name),
    );
    // mirt writes a·θ + d for a·(θ − b).
    const b = given ?? (d === undefined ? undefined : 0 - d / (slope ?? 1));
    const stepped = steps.some((column) => !Number.isNaN(smallNumber(row[column])));
    if (b === undefined && !stepped) return undefined;
    const model = dimensions
      ? "several dimensions"
      : stepped
        ? "several steps"
        : smallNumber(row[ceiling]) < 1
          ? "an upper asymptote"
          : "";
    if (model) {
      reading.skip(`only the parameters, which are of a model with ${model}`, line);
      return undefined;
    }
    const constant = smallNumber(row[scale]);
    const a = constant > 1 ? Number(((slope ?? 1) * constant).toPrecision(12)) : slope;
    if (constant > 1) reading.note(`Each a was multiplied by the scaling constant in "${table.header[scale]}".`);
    const parameters = defined({ a, b: b!, c, sd: sd ? Math.max(sd, 0.001) : undefined });
    // A free fit gives a broken item a slope of 0 or less. That is no reason to refuse its whole table.
    if (parametersSchema.safeParse(parameters).success) return parameters;
    if (!parametersSchema.shape.c.safeParse(c).success)
      throw new RecordFault(`c is ${c}, but guessing runs from 0 to 0.95.`);
    reading.skip("only the parameters, which need a from 0.01 to 20, and b and sd within 100", line);
    return undefined;
  };
  return { used: [scale, ceiling], read };
}
