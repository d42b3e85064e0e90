import { readFileSync } from "node:fs";
import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";

const folder = scratch();
const random = randomLcg(0.4);
const normal = randomNormal.source(random)();
const difficulty = (item: number) => (item % 10) / 4 - 1;

/** A cohort's rows, on ten items from `first` on. `logOdds` may change how an item works. */
function rows(cohort: string, count: number, centre: number, first = 0, logOdds = (_: number, usual: number) => usual) {
  return Array.from({ length: count }, (_, learner) => {
    const ability = centre + normal();
    return Array.from({ length: 10 }, (_, place) => {
      const p = 1 / (1 + Math.exp(-logOdds(place, 1.5 * (ability - difficulty(place)))));
      return `${cohort}-${learner},q${first + place},${Number(random() < p)},${cohort}\n`;
    }).join("");
  }).join("");
}

const calibrate = (log: string, ...args: string[]) =>
  itemwise(["calibrate", "-", ...args], { input: `learner,item,score,cohort\n${log}` });
const anchors = (items: number[]) =>
  folder.write("anchors.csv", `id,a,b\n${items.map((item) => `q${item},1.5,${difficulty(item)}\n`).join("")}`);

test("cohorts and an unfair item show in the table, the JSON and the report", async () => {
  const log = rows("<north>", 400, 0.8, 0, (item, usual) => (item === 5 ? usual - 1.5 : usual)) + rows("south", 500, 0);
  const report = folder.path("report.html");
  const { stdout } = await calibrate(log, "--report", report);
  expect(stdout.match(/^q\d.* dif$/gm)).toEqual([expect.stringMatching(/^q5 .*<north>/)]);
  expect(stdout).toMatch(/^south +500 +0\.000 +1\.000$/m);
  expect(readFileSync(report, "utf8")).toMatch(/logits harder for &lt;north&gt;/);

  const { cohorts, items } = JSON.parse((await calibrate(log, "--json", "--reference", "<north>")).stdout);
  expect(cohorts).toMatchObject([
    { cohort: "<north>", mean: 0, sd: 1 },
    { cohort: "south", mean: expect.closeTo(-0.7, 0) },
  ]);
  expect(items[5].flags).toMatchObject([{ kind: "dif", cohort: "south", size: expect.closeTo(-1, 0) }]);
  expect(await calibrate(log, "--reference", "east")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining('no cohort "east"'),
  });
});

test("forms with nothing in common get a warning, unless anchors link them", async () => {
  const log = rows("first", 200, 0) + rows("second", 200, 1, 10);
  expect((await calibrate(log)).stderr).toMatch(/2 forms that nothing links \(10 items with q0; 10 items with q10\)/);
  const linked = JSON.parse((await calibrate(log, "--json", "--anchors", anchors([2, 4, 6, 12, 14, 16]))).stdout);
  expect(linked.warnings).toEqual([]);
  expect(linked.cohorts[1].mean).toBeCloseTo(1, 0);
});

test.each([
  ["has become harder", (usual: number) => usual - 2, /logits harder/],
  ["is answered at random", () => 0, /infit 1\.[3-9]/],
])("an anchor that %s is named, and the sound ones are not", async (_, change, detail) => {
  const log = rows("one", 600, 0, 0, (item, usual) => (item === 4 ? change(usual) : usual));
  const { stderr } = await calibrate(log, "--anchors", anchors([0, 2, 4, 6, 8, 9]));
  expect(stderr.match(/Anchor \w+ does not fit/g)).toEqual(["Anchor q4 does not fit"]);
  expect(stderr).toMatch(detail);
});
