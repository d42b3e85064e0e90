/**
 * Forgetting and mastery on real logs, beside pyBKT and FSRS: tsx scripts/evaluate/mastery.ts DATA [LOG...].
 * PYTHON names an interpreter that has pyBKT, fsrs and fsrs-rs-python. The peers' results are kept in the temporary folder.
 */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "../../src/maths/statistics.ts";
import { USUAL_STANDARD } from "../../src/records/mastery.ts";
import { replay } from "../../src/simulation/backtest/backtest.ts";
import { ResponseLog } from "../../src/simulation/backtest/response-log.ts";
import { readLog, type Row } from "./learners/logs.ts";

const DAY = 86_400_000;
const BANDS = { hour: DAY / 24, day: DAY, week: 7 * DAY, month: 30 * DAY, longer: Infinity };
const FOLLOWING = 5;

function peer(kind: "bkt" | "fsrs" | "fitted-fsrs", name: string, rows: Row[]): number[] {
  const kept = join(tmpdir(), `itemwise-${kind}-${name}.json`);
  if (!existsSync(kept)) {
    const options = { input: JSON.stringify(rows), maxBuffer: 2 ** 28 };
    writeFileSync(
      kept,
      execFileSync(process.env.PYTHON ?? "python3", ["scripts/evaluate/learners/peers.py", kind], options),
    );
  }
  return JSON.parse(readFileSync(kept, "utf8")) as number[];
}

/** For each row, the ms since its learner last met the same topic or item. */
function gapsOf(rows: Row[], by: "topic" | "item"): number[] {
  const last = new Map<string, number>();
  return rows.map((row) => {
    const [key, at] = [`${row.learner}/${row[by]}`, Date.parse(row.at!)];
    const gap = at - (last.get(key) ?? NaN);
    last.set(key, at);
    return gap;
  });
}

function printBias(label: string, rows: Row[], gaps: number[], forecasts: number[]): void {
  const limits = Object.values(BANDS);
  const cells = Object.keys(BANDS).map((band, at) => {
    const errors = rows.flatMap(({ score }, row) =>
      limits.findIndex((limit) => gaps[row] < limit) === at ? forecasts[row] - score : [],
    );
    return `${band} ${mean(errors).toFixed(3)}`;
  });
  const losses = rows.flatMap(({ score }, row) =>
    gaps[row] >= DAY ? -Math.log(score ? forecasts[row] : 1 - forecasts[row]) : [],
  );
  console.log(
    `${label}: forecast less outcome by time away, ${cells.join(", ")}; log loss after a day or more ${mean(losses).toFixed(4)}`,
  );
}

/** Every rule is judged on the learner-topics that it declares mastered while five more answers follow. */
function printMastery(rows: Row[], rules: Record<string, number[]>): void {
  const split = rows.some((row) => row.split === "test");
  const judged = [...rows.keys()].filter(
    (row) => rows[row].topic !== undefined && (!split || rows[row].split === "test"),
  );
  const runs = new Map<string, number[]>();
  for (const row of judged) {
    const key = `${rows[row].learner}/${rows[row].topic}`;
    (runs.get(key) ?? runs.set(key, []).get(key)!).push(row);
  }
  const judge = (label: string, declares: (run: number[], answers: number) => boolean): number => {
    const declared = [...runs.values()].flatMap((run) => {
      const answers = run.findIndex((_, at) => at > 0 && at + FOLLOWING <= run.length && declares(run, at));
      return answers < 0
        ? []
        : { answers, misses: mean(run.slice(answers, answers + FOLLOWING).map((row) => 1 - rows[row].score)) };
    });
    const [answers, misses] = [mean(declared.map((one) => one.answers)), mean(declared.map((one) => one.misses))];
    console.log(
      `  ${label}: ${declared.length} declared, after ${answers.toFixed(2)} answers, then ${(100 * misses).toFixed(1)}% misses`,
    );
    return declared.length;
  };
  const count = judge(
    "three in a row",
    (run, at) => at >= 3 && run.slice(at - 3, at).every((row) => rows[row].score === 1),
  );
  for (const [label, beliefs] of Object.entries(rules)) {
    const peaks = [...runs.values()].map((run) =>
      Math.max(-1, ...run.slice(1, Math.max(1, run.length + 1 - FOLLOWING)).map((row) => beliefs[row])),
    );
    const threshold = peaks.sort((one, other) => other - one)[count - 1];
    judge(`${label} at ${threshold.toFixed(3)}`, (run, at) => beliefs[run[at]] >= threshold);
  }
  judge("Itemwise by default", (run, at) => rules.Itemwise[run[at]] >= USUAL_STANDARD.confidence);
}

const [data, ...wanted] = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : ["algebra2005", "assistments2009", "flashcards"]) {
  const rows = await readLog(data, name);
  const log = new ResponseLog();
  for (const row of rows) log.add(row);
  const run = replay(log, { mode: "practice", standard: USUAL_STANDARD });
  const forecasts = [...run.predictions];
  const topical = rows[0].topic !== undefined;
  console.log(name);
  if (rows[0].at !== undefined) {
    const gaps = gapsOf(rows, topical ? "topic" : "item");
    printBias("  Itemwise", rows, gaps, forecasts);
    if (!topical) {
      printBias("  FSRS", rows, gaps, peer("fsrs", name, rows));
      printBias("  FSRS fitted to this log", rows, gaps, peer("fitted-fsrs", name, rows));
    }
  }
  if (topical) printMastery(rows, { Itemwise: [...run.mastered], pyBKT: peer("bkt", name, rows) });
}
