import { readdirSync, readFileSync } from "node:fs";
import { XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";

const folder = scratch();
const HEADER = "question,marks_correct,marks_wrong,candidates,correct,unattempted\n";
const apme = async (args: string[], input?: string) =>
  JSON.parse((await itemwise(["apme", "--json", ...args], { input })).stdout);

test("JEE counts give the means and sds of the paper's Table 3", async () => {
  const file = folder.write(
    "jee.csv",
    `${HEADER}Q12,4,0,180200,58136,\nQ13,4,0,180200,1595,\nQ16,3,-1,180200,93508,53591\n`,
  );
  const { items } = await apme([file, "--runs", "1"]);
  expect(items.map(({ apme }) => [Math.round(apme.mean), Math.round(apme.sd)])).toEqual([
    [229048, 186992],
    [103541, 37466],
    [237305, 172298],
  ]);
});

test("efficiency is marks a second, lifted under negative marking, and an untimed response is left out", async () => {
  const input =
    "learner,item,marks,max_marks,min_marks,time_ms\na,q,3,3,-1,2000\nb,q,-1,3,-1,500\nc,q,3,3,-1,1000\nd,q,3,3,-1,\n";
  const { items } = await apme(["-", "--runs", "1"], input);
  expect(items).toMatchObject([{ responses: 3, apme: { mean: 2, sd: 2, psi: 1 } }]);
});

test("the bandit favours the best arm, learns the chances and draws well-formed figures", async () => {
  const input = `${HEADER}A&B,1,0,100,80,\n<C>,1,0,100,50,\nD,1,0,100,20,\n`;
  const { items, bandit } = await apme(
    ["-", "--scaling", "share", "--steps", "500", "--plots", folder.path("plots")],
    input,
  );
  // ψ is in proportion to √(p/(1 − p)): 2, 1 and 0.5.
  expect(items.map(({ arm }) => arm.probability)).toEqual(
    [4 / 7, 2 / 7, 1 / 7].map((share) => expect.closeTo(share, 9)),
  );
  expect(items[0].arm.pulls).toBeGreaterThan(400);
  expect(bandit.r2).toBeGreaterThan(0.98);
  const figures = readdirSync(folder.path("plots")).map((name) => readFileSync(folder.path(`plots/${name}`), "utf8"));
  expect(figures.map((svg) => XMLValidator.validate(svg))).toEqual([true, true, true, true]);
});

test.each([
  ["Q1,1,0,10,11,", "do not add up"],
  ["Q1,3,-1,10,5,", "wrong or unattempted"],
  ["Q1,1,0,10,many,", "whole number"],
])("the counts %s are refused with their line", async (row, cause) => {
  const { code, stderr } = await itemwise(["apme", "-"], { input: HEADER + row });
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`line 2: .*${cause}`));
});
