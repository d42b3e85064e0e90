import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";

const folder = scratch();
const env = { ITEMWISE_EMBEDDER: "off", ITEMWISE_REASONER_URL: "" };
const run = (args: string[], input?: string | Uint8Array) => itemwise(args, { input, env });
const log = folder.write("log.csv", "learner,item,score\nann,q1,1\nann,q2,0\nbo,q1,1\n");
const items = folder.write("items.jsonl", '{"id":"a","label":2}\n{"id":"b","label":4}\n');

test("an output named - takes standard output, and the summary moves to standard error", async () => {
  const { stdout, stderr } = await run(["backtest", log, "--predictions", "-"]);
  expect(stdout).toMatch(/^(0\.\d+\n){3}$/);
  expect(stderr).toContain("AUC");
});

test("an output's folder is made, and a name ending in .gz is gzipped", async () => {
  const out = folder.path("new/items.csv.gz");
  await run(["calibrate", log, "--out", out]);
  expect(gunzipSync(readFileSync(out)).toString()).toMatch(/^id,a,.*\nq1,.*\nq2,/s);
});

test("a model may be gzipped, and piped from train to predict", async () => {
  const model = await run(["train", items, "--out", "-"]);
  const { stdout } = await run(["predict", items, "--model", "-", "--json"], gzipSync(model.stdout));
  expect(JSON.parse(stdout).items[0].prediction.mean).toBe(3);
});

test("a gzipped table of counts is recognised on standard input", async () => {
  const { stdout } = await run(["apme", "-", "--runs", "1", "--json"], gzipSync("question,correct,wrong\nQ1,5,3\n"));
  expect(JSON.parse(stdout).items).toMatchObject([{ id: "Q1", responses: 8 }]);
});

test.each([
  [["calibrate", log, "--out", "-", "--json"], "Standard output can take only one"],
  [["calibrate", log, "--out", folder.path("x"), "--scores", folder.path("x")], "is named twice"],
  [["backtest", log, "--predictions", folder.path(".")], "is a folder"],
  [["apme", log, "--runs", "1", "--plots", log], "a file is in the way"],
  [["predict", items, "--model", folder.path("none.json")], "none.json: there is no such file"],
  [["audit", "-"], "standard input: no item has a label"],
  [["simulate", "--parameters", "-"], "standard input: a simulation needs"],
])("a file that cannot be used is named, with the cause: %#", async (args, cause) => {
  expect(await run(args, '{"id":"a"}')).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});
