import { readFileSync } from "node:fs";
import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { logistic } from "../../src/maths/logistic.ts";
import { auc, logLoss } from "../../src/simulation/backtest/skill.ts";
import { itemwise, scratch } from "../support/cli.ts";

const folder = scratch();
const random = randomLcg(0.5);
const normal = randomNormal.source(random)();
const difficulties = Array.from({ length: 30 }, normal);
const rows = Array.from({ length: 200 }, normal).flatMap((ability, learner) =>
  Array.from({ length: 40 }, (_, turn) => {
    const item = Math.floor(random() * 30);
    const score = Number(random() < logistic(ability + turn / 30 - difficulties[item]));
    return {
      learner,
      item,
      score,
      time: Math.round(9000 * Math.exp(normal() / 2)),
      split: learner < 150 ? "train" : "test",
    };
  }),
);

async function backtest(name: string, log: typeof rows) {
  const text = ["learner,item,score,time_ms,split", ...log.map((row) => Object.values(row).join())].join("\n");
  const out = folder.path(`${name}.txt`);
  const { stdout } = await itemwise(["backtest", folder.write(`${name}.csv`, text), "--predictions", out, "--json"]);
  return { result: JSON.parse(stdout), predictions: readFileSync(out, "utf8").trimEnd().split("\n").map(Number) };
}

test("AUC and log loss match hand calculations", () => {
  // Of the four pairs of a right and a wrong answer, three are in order and one is tied.
  expect(auc([0.2, 0.5, 0.5, 0.9], [0, 0, 1, 1])).toBe(0.875);
  expect(auc([0.2, 0.5], [1, 1])).toBeNull();
  expect(logLoss([0.5, 0.25], [1, 0])).toBeCloseTo(0.4904, 4);
});

test("scores the test split from the predictions that it writes, and beats a tuned Elo", async () => {
  const { result, predictions } = await backtest("log", rows);
  expect(predictions).toHaveLength(8000);
  expect(result).toMatchObject({ responses: 8000, learners: 200, items: 30, scored: 2000, split: "test" });
  expect(result.auc).toBeCloseTo(
    auc(
      predictions.slice(6000),
      rows.slice(6000).map(({ score }) => score),
    )!,
    5,
  );
  expect(result.log_loss).toBeLessThan(result.tuned_elo.log_loss);
  expect(result.tuned_elo.log_loss).toBeLessThan(result.elo.log_loss);
});

test("a prediction depends on neither the response's own score and time, nor on later rows", async () => {
  const altered = rows.map((row, at) => (at < 5010 ? row : { ...row, score: 1 - row.score, time: 200 }));
  const [one, other] = await Promise.all([backtest("one", rows), backtest("other", altered)]);
  expect(other.predictions.slice(0, 5011)).toEqual(one.predictions.slice(0, 5011));
  expect(other.predictions[5011]).not.toBe(one.predictions[5011]);
});

test("prints a table for people, from standard input", async () => {
  const { code, stdout } = await itemwise(["backtest", "-"], { input: "learner,item,correct\na,x,yes\nb,x,no\n" });
  expect(code).toBe(0);
  expect(stdout).toMatch(/2 responses by 2 learners.*Itemwise.*Elo, tuned/s);
});

test("refuses a log without scores, and never writes over the log", async () => {
  const text = "learner,item,answer\na,x,B\n";
  const log = folder.write("answers.csv", text);
  expect(await itemwise(["backtest", log])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no response has a score"),
  });
  expect(await itemwise(["backtest", log, "--predictions", log])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("overwritten"),
  });
  expect(readFileSync(log, "utf8")).toBe(text);
});

test("--mastery writes each response's probability of mastery from before it was seen", async () => {
  const log = [
    "learner,item,score,topic",
    ...Array.from({ length: 20 }, (_, n) => `u${n % 2},q${n >> 1},${n % 2},sums`),
  ];
  const out = folder.path("mastery.txt");
  await itemwise(["backtest", folder.write("topics.csv", log.join("\n")), "--mastery", out]);
  const lines = readFileSync(out, "utf8").trimEnd().split("\n").map(Number);
  expect(lines).toHaveLength(20);
  expect(lines[0]).toBeLessThan(0.2);
  expect(lines[18]).toBeLessThan(0.01);
  expect(lines[19]).toBeGreaterThan(0.6);
});
