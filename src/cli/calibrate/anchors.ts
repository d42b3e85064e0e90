import { calibrationOf } from "../../records/calibration.ts";
import type { ItemParameters } from "../../calibration/batch/fit.ts";
import { InputError } from "../../records/input-error.ts";
import { describeSummary, readItemFile } from "../read-file.ts";
import type { LogItem } from "./read-log.ts";

/** The parameters in an item file, by the number that each item has in the log. */
export async function readAnchors(path: string, logged: LogItem[]): Promise<Map<number, ItemParameters>> {
  const { items, summary } = await readItemFile(path);
  console.error(describeSummary(summary));
  const given = new Map(items.map((item) => [item.id, calibrationOf(item)]));
  const anchors = new Map<number, ItemParameters>();
  for (const { id, number } of logged) {
    const parameters = given.get(id);
    if (parameters) anchors.set(number, { a: parameters.a ?? 1, b: parameters.b, c: parameters.c ?? 0 });
  }
  if (anchors.size === 0)
    throw new InputError("none of its items has both parameters and responses. Check that the ids match.", {
      file: summary.file,
    });
  return anchors;
}
