import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";

const files = scratch();
const small = ["simulate", "--items", "60", "--responses-per-item", "10"];

test("a seed fixes the result", async () => {
  const [one, again, other] = await Promise.all(
    ["1", "1", "2"].map(async (seed) => JSON.parse((await itemwise([...small, "--json", "--seed", seed])).stdout)),
  );
  expect(again).toEqual(one);
  expect(other.methods).not.toEqual(one.methods);
  expect(one.methods.map(({ name }: any) => name)).toEqual([
    "Itemwise",
    "Random selection",
    "Elo, usual K",
    "Elo, best K",
    "Share correct",
    "ψ",
  ]);
});

test("it prints tables and writes plots", async () => {
  const { stdout } = await itemwise([...small, "--plots", files.path("plots")]);
  expect(stdout).toMatch(/Itemwise +0\.\d+ +0\.\d+\n/);
  expect(readdirSync(files.path("plots"))).toHaveLength(5);
  expect(readFileSync(files.path("plots/error.svg"), "utf8")).toMatch(/^<svg.*Elo, best K/s);
});

test("it tests on given items under a cap", async () => {
  const rows = Array.from({ length: 40 }, (_, item) => `q${item},1.5,${item / 10 - 2},0.1`);
  const path = files.write("items.csv", ["item,a,b,c", ...rows].join("\n"));
  const options = "--mode assessment --calibrated --max-items 8 --max-exposure 0.25 --no-baselines --json".split(" ");
  const { items, methods } = JSON.parse((await itemwise(["simulate", "--parameters", path, ...options])).stdout);
  expect(items).toBe(40);
  expect(methods).toMatchObject([{ mean_length: 8, exposure: { highest: expect.closeTo(0.25) } }]);
});

test.each([
  [["--max-items", "10"], "--mode assessment"],
  [["--items", "200000"], "Lower --items"],
  [["--parameters", files.write("bare.jsonl", '{"id":"a","stem":"?"}\n{"id":"b","stem":"?"}')], "no difficulty"],
])("%j is refused with the fix", async (options, fix) => {
  expect(await itemwise(["simulate", ...options])).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
});
