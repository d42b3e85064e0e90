import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadFeatures } from "../../../src/cli/predictors/load.ts";
import { readItemFile } from "../../../src/cli/read-file.ts";
import type { Folded } from "../../../src/coldstart/evaluation/cross-validate.ts";
import { levelSchema, type Item } from "../../../src/records/item.ts";

export const SAT_SETS = ["sat-math", "sat-reading"];

/** One of the SAT sets, with the ratings and the further trace that sat-more has for its items. */
export async function loadSat(data: string, name: string): Promise<(Folded & { topics: string[] })[]> {
  const lines = gunzipSync(readFileSync(join(data, "items/sat-more.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  const more = new Map(lines.map((line) => JSON.parse(line) as Item).map((item) => [item.id, item]));
  const items = (await readItemFile(join(data, `items/${name}.jsonl.gz`))).items.map((item) => {
    const { ratings, traces = [] } = more.get(item.id) ?? {};
    return { ...item, ratings, traces: [...(item.traces ?? []), ...traces] };
  });
  const features = await loadFeatures(items, true);
  return items.map(({ label, fold, topics = [] }, at) => ({
    features: features[at],
    target: levelSchema.options.indexOf(levelSchema.parse(label)),
    fold: fold!,
    topics,
  }));
}
