/**
 * Times `itemwise calibrate` as a whole process beside TAM, mirt and girth, then its growth on sparse logs.
 * The peers get a ready-made matrix, while Itemwise reads the gzipped log and also finds standard errors.
 * Usage: tsx scripts/bench/calibrate.ts DATA_DIR. The peers are installed with micromamba and pip, if those are there.
 */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { randomLcg } from "d3-random";
import { readLog } from "../../src/cli/calibrate/read-log.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { table } from "../../src/cli/table.ts";
import { csvText } from "../../src/formats/write.ts";
import { simulatedLog } from "../../src/simulation/simulated-log.ts";
import { REPORT_MEMORY } from "./support/command.ts";

const PEER_LIMIT_MS = 40_000;
const data = process.argv[2];
if (!data) throw new Error("Give the data folder.");
const folder = packagePath(".cache/peers");
mkdirSync(folder, { recursive: true });

interface Timing {
  seconds: number;
  stdout: string;
  stderr: string;
}

/** The fastest of several runs. Undefined if the command fails or runs out of time. */
function time([command, ...args]: string[], runs: number): Timing | undefined {
  let best: Timing | undefined;
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(command, args, {
      encoding: "utf8",
      timeout: PEER_LIMIT_MS,
      maxBuffer: 2 ** 30,
    });
    const seconds = (performance.now() - started) / 1000;
    if (status !== 0) return undefined;
    if (!best || seconds < best.seconds) best = { seconds, stdout, stderr };
  }
  return best;
}

function installed(program: string, ...steps: string[][]): string {
  if (!existsSync(program)) for (const [command, ...args] of steps) spawnSync(command, args, { stdio: "inherit" });
  return program;
}

const calibrate = (...args: string[]): string[] => [packagePath("bin/itemwise.js"), "calibrate", ...args, "--json"];

async function besidePeers(file: string): Promise<void> {
  const { columns, items, learners } = await readLog(file, {});
  const cells = learners.map(() => items.map((): number | null => null));
  columns.score.forEach((score, response) => (cells[columns.learner[response]][columns.item[response]] = score));
  const matrix = join(folder, "matrix.csv");
  writeFileSync(
    matrix,
    csvText(
      items.map(({ id }) => id),
      cells,
    ),
  );

  const [r, venv] = [join(folder, "r"), join(folder, "girth")];
  const rscript = installed(join(r, "bin/Rscript"), [
    "micromamba",
    "create",
    "-y",
    "-p",
    r,
    "-c",
    "conda-forge",
    "r-tam",
    "r-mirt",
  ]);
  const python = installed(
    join(venv, "bin/python"),
    ["python3", "-m", "venv", venv],
    [join(venv, "bin/pip"), "install", "girth==0.8.0"],
  );
  const peer = (extension: string): string => packagePath(`scripts/bench/peers/calibrate.${extension}`);
  const timings = {
    "itemwise --no-priors": time([process.execPath, ...calibrate(file, "--no-priors")], 7),
    itemwise: time([process.execPath, ...calibrate(file)], 7),
    TAM: time([rscript, peer("R"), "TAM", matrix], 3),
    mirt: time([rscript, peer("R"), "mirt", matrix], 1),
    girth: time([python, peer("py"), matrix], 1),
  };
  const rows = Object.entries(timings).map(([name, timing]) => {
    if (!timing) return [`${name} (missing, failed or over ${PEER_LIMIT_MS / 1000} s)`];
    const logLikelihood = name.startsWith("itemwise")
      ? JSON.parse(timing.stdout).log_likelihood
      : parseFloat(timing.stdout);
    return [name, timing.seconds, timing.seconds / timings["itemwise --no-priors"]!.seconds, logLikelihood];
  });
  console.log(table(["2PL on credential-form1", "seconds", "ratio", "log likelihood"], rows, 2));
}

function growth(name: string, texts: string[]): void {
  const rows = texts.map((text) => {
    writeFileSync(join(folder, "log.csv"), text);
    const timing = time([process.execPath, "--import", REPORT_MEMORY, ...calibrate(join(folder, "log.csv"))], 2)!;
    const { responses, items, iterations } = JSON.parse(timing.stdout);
    const megabytes = Math.round(Number(timing.stderr.trim().split("\n").at(-1)) / 1024);
    return [name, responses, items.length, iterations, timing.seconds, (1e6 * timing.seconds) / responses, megabytes];
  });
  console.log(`\n${table(["growth", "responses", "items", "iterations", "seconds", "µs each", "peak MB"], rows, 2)}`);
}

await besidePeers(join(data, "logs/credential-form1.csv.gz"));
const lines = gunzipSync(readFileSync(join(data, "logs/assistments2009.csv.gz")))
  .toString()
  .split("\n");
growth(
  "assistments2009",
  [lines.length / 10, lines.length].map((count) => lines.slice(0, count).join("\n")),
);
growth(
  "simulated, sparse",
  [1, 10].map((size) => {
    const { learner, item, score } = simulatedLog(
      { learners: 6000 * size, items: 10_000 * size, length: 50 },
      randomLcg(1),
    ).columns;
    return `learner,item,score\n${Array.from(score, (x, row) => `u${learner[row]},q${item[row]},${x}\n`).join("")}`;
  }),
);
