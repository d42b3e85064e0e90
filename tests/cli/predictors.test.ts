import { readFileSync } from "node:fs";
import { XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { spearman } from "../../src/maths/statistics.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { syntheticItems, syntheticRecords } from "../support/synthetic-items.ts";

const folder = scratch();
const jsonl = (name: string, records: object[]) =>
  folder.write(name, records.map((one) => JSON.stringify(one)).join("\n"));
const env = { ITEMWISE_EMBEDDER: "off", ITEMWISE_REASONER_URL: "", ITEMWISE_CACHE: folder.path("cache") };
const run = (...args: string[]) => itemwise(args, { env });
const json = async (...args: string[]) => {
  const { code, stdout, stderr } = await run(...args, "--json");
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
};
const records = syntheticRecords(75, 1);
const training = jsonl(
  "training.jsonl",
  records.map((one, at) => ({ ...one, fold: at % 2 })),
);
const fresh = jsonl("fresh.jsonl", syntheticRecords(60, 2));

test("predict ranks new items, with the starter and with a trained model", async () => {
  const model = folder.path("models/own.json");
  expect(await json("train", training, "--out", model)).toMatchObject({
    scale: "levels",
    skill: { skilled: true },
    trained_on: { source: "training.jsonl", items: 75, embeddings: 0 },
  });
  for (const choice of [[], ["--model", model]]) {
    const { items } = await json("predict", fresh, ...choice);
    expect(items[0]).toMatchObject({ id: "q2-0", prediction: { sd: expect.any(Number), level: expect.any(String) } });
    const truth = syntheticItems(60, 2).map(({ difficulty }) => difficulty);
    expect(
      spearman(
        items.map((item: any) => item.prediction.mean),
        truth,
      ),
    ).toBeGreaterThan(0.55);
  }
});

test("a second run gives the same figures, and the cache hides no change of a label or a trace", async () => {
  const r2 = async (items: object[]) =>
    (await json("train", jsonl("again.jsonl", items), "--out", folder.path("again.json"))).skill.r2;
  const first = await r2(records);
  expect(await r2(records)).toBe(first);
  for (const change of [{ label: records[0].label === "easy" ? "hard" : "easy" }, { traces: records[1].traces }])
    expect(await r2(records.with(0, { ...records[0], ...change }))).not.toBe(first);
});

test("train says when it has no skill, and its model predicts the mean", async () => {
  const arbitrary = jsonl(
    "arbitrary.jsonl",
    records.map((one, at) => ({ ...one, label: 10 * (at % 5) })),
  );
  expect((await run("train", arbitrary, "--out", folder.path("none.json"))).stdout).toContain("No skill");
  await run("predict", fresh, "--model", folder.path("none.json"), "--out", folder.path("out.csv"));
  expect(readFileSync(folder.path("out.csv"), "utf8")).toMatch(
    /^q2-0,(20|19\.9999\d*|20\.0000\d*),14\.\d+,,no_skill\r?$/m,
  );
});

test("evaluate honours folds, and sets each result beside the mean and trace length", async () => {
  const { folds, results } = await json("evaluate", training, "--ablate", "traces", "--learner", "linear");
  const row = (name: string) => results.find((one: any) => one.name === name);
  expect(folds).toBe(2);
  expect(row("mean").r2).toBeLessThanOrEqual(0);
  for (const name of ["trace length", "paper's recipe", "grouped ridge"]) expect(row(name).r2).toBeGreaterThan(0.15);
  expect(row("all models, direct").tokens + row("all models, weak").tokens).toBeCloseTo(
    row("grouped ridge").tokens,
    -0.5,
  );
});

test("explain finds that working makes items hard, and draws three plots", async () => {
  const { paper, marginal_effects, contrasts } = await json("explain", training, "--plots", folder.path("plots"));
  expect(paper[0].r2_drop).toBeGreaterThan(0.1);
  expect(marginal_effects).toHaveLength(83);
  expect(marginal_effects[0].feature).toMatch(/length|implement/);
  const totals = contrasts.lengths.filter(({ profile, part }: any) => profile === "direct" && part === "total");
  expect(totals[2].tokens).toBeGreaterThan(totals[0].tokens);
  for (const name of ["lengths", "episodes", "transitions"]) {
    expect(XMLValidator.validate(readFileSync(folder.path(`plots/${name}.svg`), "utf8"))).toBe(true);
  }
});

test("audit reads a share correct where there is no label", async () => {
  const rows = Array.from({ length: 40 }, (_, at) => `q${at},${"very ".repeat(at)}long,${(0.9 - at / 50).toFixed(2)}`);
  const { correlations, verdict } = await json(
    "audit",
    folder.write("bank.csv", `id,stem,facility\n${rows.join("\n")}`),
    "--permutations",
    "25",
  );
  expect(correlations[1]).toMatchObject({ feature: "word_count", spearman: expect.closeTo(1, 6), significant: true });
  expect(verdict).toBe("useful");
});

test.each([
  [["train", jsonl("bare.jsonl", [{ id: "a", stem: "Why?" }]), "--out", folder.path("m")], "no item has a label"],
  [["evaluate", jsonl("mixed.jsonl", [records[0], { ...records[1], label: 4 }])], "Use levels throughout"],
  [["train", training, "--out", training], "would be overwritten"],
  [["evaluate", training, "--only-models", "other"], "solver-1 (direct)"],
  [["predict", fresh, "--model", training], "not a model"],
])("bad input exits 2 and names the cause: %#", async (args, cause) => {
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
