import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { LSAT6, LSAT7, lsatCsv } from "./lsat.ts";

const folder = scratch();

async function calibrate(input: string, ...args: string[]) {
  const { code, stdout, stderr } = await itemwise(["calibrate", "-", "--json", ...args], { input });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

// The estimates that R's ltm and mirt print.
test.each([
  ["6", "1pl", LSAT6, Array(5).fill(0.7551), [-3.6153, -1.3224, -0.3176, -1.7301, -2.7802], -2466.938],
  [
    "6",
    "2pl",
    LSAT6,
    [0.8254, 0.7229, 0.8905, 0.6886, 0.6575],
    [-3.3597, -1.3696, -0.2799, -1.8659, -3.1236],
    -2466.653,
  ],
  ["7", "2pl", LSAT7, [0.988, 1.081, 1.706, 0.765, 0.736], [-1.879, -0.747, -1.057, -0.635, -2.52], -2658.805],
])("LSAT %s, %s, gives the published estimates", async (_, model, counts, a, b, logLikelihood) => {
  const result = await calibrate(lsatCsv(counts), "--no-priors", "--model", model);
  expect(result).toMatchObject({ responses: 5000, learners: 1000, converged: true });
  expect(result.log_likelihood).toBeCloseTo(logLikelihood, 2);
  expect(result.items.map((item) => item.discrimination)).toEqual(a.map((value) => expect.closeTo(value, 2)));
  expect(result.items.map((item) => item.difficulty.mean)).toEqual(b.map((value) => expect.closeTo(value, 2)));
});

test("the parameters that it writes anchor another group on the same scale", async () => {
  const [out, scores] = [folder.path("items.csv"), folder.path("scores.csv")];
  const first = await calibrate(lsatCsv(LSAT7), "--out", out, "--scores", scores);
  const stronger = await calibrate(
    lsatCsv(LSAT7.map((count, pattern) => (pattern === 31 ? 2 * count : count))),
    "--anchors",
    out,
  );
  expect(stronger.items.map((item) => item.difficulty)).toEqual(
    first.items.map((item) => ({ mean: item.difficulty.mean, sd: 0 })),
  );
  expect(stronger.population.mean).toBeGreaterThan(0.3);
  expect(readFileSync(scores, "utf8").trim().split("\n")).toHaveLength(1001);
});

test("its JSON reads back as an item file", async () => {
  const first = await calibrate(lsatCsv(LSAT6));
  const second = await calibrate(lsatCsv(LSAT7), "--anchors", folder.write("fit.json", JSON.stringify(first)));
  expect(second.items[2]).toMatchObject({ fixed: true, discrimination: first.items[2].discrimination });
});

test("the earliest attempt counts, wherever it stands in the file", async () => {
  const result = await calibrate("learner,item,score,at\nu,q,1,2027-01-02T10:00:00Z\nu,q,0,2027-01-01T10:00:00Z\n");
  expect(result).toMatchObject({ responses: 2, repeats: 1, items: [{ facility: 0, flags: [{ kind: "all_wrong" }] }] });
});

test("it refuses to write over its input, and a file with nothing to fit", async () => {
  const text = "learner,item,score\nu,q,1\n";
  const file = folder.write("log.csv", text);
  expect(await itemwise(["calibrate", file, "--out", file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("overwritten"),
  });
  expect(readFileSync(file, "utf8")).toBe(text);
  expect((await itemwise(["calibrate", "-"], { input: "learner,item,score\nu,q,NA\n" })).code).toBe(2);
});

test("the report shows answers, times and α, keeps text as text and asks for nothing", async () => {
  const id = "<img src=x onerror=alert(1)>";
  const rows = ["111", "110", "100", "000"].flatMap((pattern, learner) =>
    [id, "q2", "q3"].map(
      (item, place) =>
        `u${learner},${item},${pattern[place]},${pattern[place] === "1" ? "<b>A" : "B"},${1000 * (learner + 1)}\n`,
    ),
  );
  await calibrate(`learner,item,score,answer,time_ms\n${rows.join("")}`, "--report", folder.path("report.html"));
  const { document } = parseHTML(readFileSync(folder.path("report.html"), "utf8"));
  expect(document.querySelectorAll("img, b, script, link, [src]")).toHaveLength(0);
  const card = document.querySelector("article")!;
  expect(card.querySelector("h3")!.textContent).toBe(id);
  expect(card.querySelector("td")!.textContent).toBe("<b>A");
  expect(card.textContent).toMatch(/Median time 2\.5 s/);
  // 3/2 × (1 − (3/16 + 4/16 + 3/16) / 1.25)
  expect(document.querySelector("dl")!.textContent).toMatch(/Cronbach.*0\.75/s);
});

test("a wrong key is flagged with the answer that strong learners give, and a flat item is not taken for one", async () => {
  // The sample was simulated with C as q7's right answer, and with q12 unrelated to ability.
  const { items } = await calibrate(readFileSync(packagePath("examples/data/quiz.csv"), "utf8"));
  expect(items.flatMap(({ id, flags }) => flags.map((flag) => ({ id, ...flag })))).toMatchObject([
    { id: "q7", kind: "mis_keyed", detail: expect.stringContaining('answer "C"') },
    { id: "q12", kind: "low_discrimination" },
  ]);
});
