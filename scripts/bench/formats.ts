/**
 * Times the file readers beside the bare parsers under them, and at ten times the size.
 * Usage: npx tsx scripts/bench/formats.ts [ROWS]   (the larger CSV has ROWS rows: two million by default)
 */
import { execFileSync } from "node:child_process";
import { createReadStream, createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { randomLcg } from "d3-random";
import Papa from "papaparse";
import { sourceAt } from "../../src/cli/read-file.ts";
import { readAny } from "../../src/formats/read.ts";
import { table } from "../../src/cli/table.ts";
import { numberRepeats } from "../../src/formats/number-repeats.ts";
import { cpuTime } from "./support/cpu-time.ts";

interface Cost {
  seconds: number;
  megabytes: number;
}

async function itemwise(path: string, use?: ReturnType<typeof numberRepeats>): Promise<void> {
  const file = await readAny(path, sourceAt(path));
  if (file.kind === "responses") for await (const batch of file.batches) use?.(batch);
}

const READERS = {
  itemwise,
  numbered: (path: string) => itemwise(path, numberRepeats()),
  // What a script would do for the same records, with no checks.
  papaparse: (path: string) =>
    new Promise((complete) =>
      Papa.parse(createReadStream(path), { header: true, dynamicTyping: true, step() {}, complete }),
    ),
  async "JSON.parse"(path: string): Promise<void> {
    for await (const line of createInterface(createReadStream(path))) JSON.parse(line);
  },
};
type Reader = keyof typeof READERS;

interface Case {
  name: string;
  /** Its size, as a share of the CSV's rows. */
  share: number;
  header: string;
  row: (index: number) => string;
  reader?: Reader;
  baseline?: Reader;
}

const random = randomLcg(3);
const pick = (count: number): number => Math.floor(random() * count);
const moment = (index: number): string => new Date(1.7e12 + 997 * index).toISOString();
const exam = {
  header: "learner,item,score,time_ms",
  row: (n: number) => `u${Math.floor(n / 200)},q${n % 200},${pick(2)},${pick(9e4)}`,
};
const practice = {
  header: "learner,item,score,at",
  row: (n: number) => `u${pick(1e5)},q${pick(1e4)},${pick(2)},${moment(n)}`,
};
const CASES: Case[] = [
  { name: "CSV, exam", share: 1, ...exam, baseline: "papaparse" },
  { name: "CSV, exam, repeats numbered", share: 1, ...exam, reader: "numbered", baseline: "papaparse" },
  { name: "CSV, dated", share: 0.5, ...practice, baseline: "papaparse" },
  { name: "CSV, dated, repeats numbered", share: 0.5, ...practice, reader: "numbered", baseline: "papaparse" },
  {
    name: "CSV, 200 items wide",
    share: 1 / 200,
    header: `learner,${Array.from({ length: 200 }, (_, item) => `q${item}`).join()}`,
    row: (n) => `u${n},${Array.from({ length: 200 }, () => pick(2)).join()}`,
    baseline: "papaparse",
  },
  {
    name: "JSON Lines",
    share: 0.25,
    header: '{"learner":"u","item":"q","score":1}',
    row: (n) =>
      JSON.stringify({ id: `e${n}`, learner: `u${pick(1e5)}`, item: `q${pick(1e4)}`, score: pick(2), at: moment(n) }),
    baseline: "JSON.parse",
  },
  {
    name: "GIFT",
    share: 0.05,
    header: "// Sums",
    row: (n) => `\n::q${n}::[html]<p>What is ${n} + 1?</p>{=${n + 1} ~${n}#No. ~${n + 2}}`,
  },
];

function* text({ header, row }: Case, rows: number): Generator<string> {
  yield `${header}\n`;
  for (let start = 0; start < rows; start += 1000)
    yield Array.from({ length: Math.min(1000, rows - start) }, (_, index) => `${row(start + index)}\n`).join("");
}

/** Each run has a process of its own, so that its peak memory is its own. */
function cost(reader: Reader, path: string): Cost {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), reader, path];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })) as Cost;
}

async function compare(rows: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "itemwise-bench-"));
  const path = join(folder, "file");
  const results = [];
  for (const each of CASES) {
    const size = Math.round(rows * each.share);
    await pipeline(text(each, size / 10), createWriteStream(path));
    const small = cost(each.reader ?? "itemwise", path);
    await pipeline(text(each, size), createWriteStream(path));
    const [large, baseline] = [cost(each.reader ?? "itemwise", path), each.baseline && cost(each.baseline, path)];
    const growth = [large.seconds / small.seconds, small.megabytes, large.megabytes];
    results.push([
      each.name,
      size,
      large.seconds,
      each.baseline,
      baseline && baseline.seconds / large.seconds,
      ...growth,
    ]);
  }
  rmSync(folder, { recursive: true });
  console.log(
    table(["file", "rows", "CPU s", "baseline", "times as fast", "time at 10×", "MB at a tenth", "MB"], results, 2),
  );
}

const [first = "2000000", path] = process.argv.slice(2);
if (path === undefined) await compare(Number(first));
else {
  const before = cpuTime();
  await READERS[first as Reader](path);
  console.log(
    JSON.stringify({
      seconds: (cpuTime() - before) / 1e6,
      megabytes: Math.round(process.resourceUsage().maxRSS / 1024),
    }),
  );
}
