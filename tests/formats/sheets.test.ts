import { expect, test } from "vitest";
import { RowFaults } from "../../src/formats/read.ts";
import { brief, lines, read } from "./reading.ts";

test.each([
  ["q1\tq2\nann\t1\t0\nbo\tNA\t1\n", {}],
  ['"q1" "q2"\n"ann" 1 0\n"bo" NA 1\n', {}],
  ["id   q1 q2\nann   1  0\nbo   NA  1\n", {}],
  [",KEY,B,A\nID,Sex,q1,q2\nann,F,B,C\nbo,M,,A\n", {}],
  [",Max marks,2,5\nID,Sex,q1,q2\nann,F,2,0\nbo,M,,5\n", {}],
  ["id,q1,q2\nann,2,1\nbo,,2\n", { codes: { 1: 0, 2: 1 } }],
  ["id,q1,q2\nann,x,o\nbo,,X\n", { codes: { x: 1, o: 0 } }],
  ["id,q1,q2\nann,1,0\nbo,,2\n", { maxMarks: { q2: 2 } }],
  ["Question,ann,bo\nq1,1,\nq2,0,1\nTotal,1,1\n", { transpose: true }],
  ["id,Views,q1,Said,Meant,q2\nann,1,1,hm,so,0\nbo,0,,ah,no way,1\n", { itemColumns: "Q*" }],
])("a sheet is read however it is laid out: %#", async (file, options) => {
  expect(await brief(file, options)).toEqual(["ann q1 1", "ann q2 0", "bo q2 1"]);
});

test("a first and a last name are one id, as are any columns that the user joins", async () => {
  expect(await brief("First name,Last name,q1,q2\nAnn,Lee,1,\nAnn,Roy,0,")).toEqual(["Ann Lee q1 1", "Ann Roy q1 0"]);
  expect(await brief("First name,Last name,item,score\nAnn,Lee,q,1")).toEqual(["Ann Lee q 1"]);
  const map = { learner: "School+Seat", item: "Paper+Part" };
  expect(await brief("School,Seat,Paper,Part,score\nN,1,P,a,1", { map })).toEqual(["N 1 P a 1"]);
});

test("two rows with one name are not merged unasked", async () => {
  const file = "Name,q1,q2\nAnn,1,\nAnn,0,";
  await expect(read(file)).rejects.toThrow(/line 3: "Ann" has another row above. Pass --namesakes/);
  expect(await brief(file, { namesakes: "different" })).toEqual(["Ann q1 1", "Ann (2) q1 0"]);
  expect(await brief(file, { namesakes: "same" })).toEqual(["Ann q1 1", "Ann q1 0"]);
});

test("a row of empty cells keeps its number, and an empty line has none", async () => {
  expect(await brief("q1,q2\n1,\n,\n\n0,\n")).toEqual(["1 q1 1", "3 q1 0"]);
});

test("a column of text is left out with a reason", async () => {
  const { summary } = await read("id,q1,q2,Seen\nann,1,0,x\nbo,0,1,x");
  expect(summary.notes).toContain('"Seen" is not taken as an item, as it holds text such as "x".');
});

test.each([
  ["id,q1,q2,q3\nann,1,x,1\nbo,0,x,0\ncy,1,1,1", {}, /q2 is "x", which is no outcome.*--codes "x=0"/],
  ["id,q1,q2\nann,2,1\nbo,1,2", {}, /--codes 1=0,2=1/],
  ["id,q1,q2\nann,1,2\nbo,0,0", {}, /--max-marks "q2=2"/],
  ["id,q1,q2\nann,1,2\nbo,0,0", { maxMarks: 2 }, /nobody has more than 1 on q1/],
  ["id,Views,q1,q2\nann,1,2,2\nbo,0,0,2", { maxMarks: 2 }, /Views would be read as marks too/],
  [",Ann,Bo\nQ1,1,0\nQ2,0,1", {}, /--transpose/],
  ["Question,Ann,Bo\nFractions,1,0\nAngles,0,1", {}, /--transpose/],
  ["Email,Score,Hot,Cold\na,2 / 2,True,False\nb,1 / 2,True,True", {}, /no layout that Itemwise knows/],
  ["Email,Said 1,Got 1,Said 2,Got 2,Said 3,Got 3\na,iron,1,neon,1,salt,0", {}, /no layout that Itemwise knows/],
  ["101 abcd\n102 abdd\n", {}, /fixed-width/],
  ["2\n7,8\n0,1\n1\n7\n1\n", {}, /three-line log/],
])("a sheet that could be misread is stopped, with what settles it: %#", async (file, options, message) => {
  await expect(read(file, options)).rejects.toThrow(message);
});

test("every bad row is named at once", async () => {
  const error = await read(lines("learner,item,score", "u,a,7", "u,b,1", ",c,1")).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RowFaults);
  expect(error).toMatchObject({ rows: [{ line: 2 }, { line: 4 }], complete: true });
});

test("a cohort is read from a log and from a matrix", async () => {
  for (const file of ["learner,item,score,cohort\nu,q1,1,7b", "learner,cohort,q1,q2\nu,7b,1,"])
    expect((await read(file)).responses).toEqual([{ learner: "u", item: "q1", score: 1, cohort: "7b" }]);
});
