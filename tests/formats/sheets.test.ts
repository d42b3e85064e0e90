import { expect, test } from "vitest";
import { RowFaults } from "../../src/formats/read.ts";
import { brief, lines, read } from "./reading.ts";

test.each([
  ["q1\tq2\nann\t1\t0\nbo\tNA\t1\n", {}],
  ['"q1" "q2"\n"ann" 1 0\n"bo" NA 1\n', {}],
  ["id   q1 q2\nann   1  0\nbo   NA  1\n", {}],
  [",KEY,B,A\nID,Sex,q1,q2\nann,F,B,C\nbo,M,,A\n", {}],
  [",Max marks,2,5\nID,Sex,q1,q2\nann,F,2,0\nbo,M,,5\n", {}],
  ["id;q1;q2\nMax. Punkte;4;2\nann;4;0\nbo;;2\n", {}],
  ["id,q1,q2\nMarks available:,4,2\nann,4,0\nbo,,2\n", {}],
  ["student,q1,q2\nTopic,Algebra,Shapes\nMarks,4,2\nann,4,0\nbo,,2\n", {}],
  ["No.,Name,q1,q2\n1,ann,1,0\n2,bo,,1\n,Class %,1,0.5\n", {}],
  ["id,q1,q2\nMax,4,2\nann,4,0\nbo,,2\n", {}],
  ["id,q1,q2\nann,1,0\nbo,,1\nMin,1,0\nMax,1,1\nMean,1,0.5\nSD,0,0.7\n", {}],
  ["id,Finished,q1,q2\nWho,Did they end,Add 2 and 2,Name a gas\nann,1,1,0\nbo,0,,1\n", {}],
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

test.each([
  ["Name,q1,q2\nAnn,1,\nMax,1,0", ["Ann q1 1", "Max q1 1", "Max q2 0"]],
  ["Name,q1,q2\nAnn,1,\nMin,0,", ["Ann q1 1", "Min q1 0"]],
  ["Name,q1,q2\nMax,1,1\nOut of,2,1", ["Max q1 0.5", "Max q2 1"]],
  ["First name,Surname,q1,q2\nMax,Lee,1,1\nAnn,Key,0,", ["Max Lee q1 1", "Max Lee q2 1", "Ann Key q1 0"]],
  ["Name,q1,q2\nKEY,B,A\nMax,B,C", ["Max q1 1", "Max q2 0"]],
])("a learner who is called Max, Min or Key is a learner: %#", async (file, responses) => {
  expect(await brief(file)).toEqual(responses);
});

test("the summary names a row or a column that could be read in two ways", async () => {
  const notes = (await read("Name,SEN,q1,q2\nMax,,2,3\nAnn,1,0,1")).summary.notes.join();
  expect(notes).toContain('The row "Max" was taken for full marks');
  expect(notes).toContain("Not numbered like the other items: SEN.");
});

test("a log with unknown headings is not taken for a matrix, and the advice reads it", async () => {
  const file = "participant,stim,hit,speed\np1,cat,1,0.6\np1,dog,0,0.7";
  await expect(read(file)).rejects.toThrow('--map "item=stim,score=COLUMN"');
  expect(await brief(file, { map: { item: "stim", score: "hit" } })).toEqual(["p1 cat 1", "p1 dog 0"]);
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
  ["id,q1,q2\nann,1,0\nbo,absent,absent\ncy,0,1", {}, /q1 is "absent", which is no outcome/],
  ["id,q1,q2,Note\nMax,4,2,\nann,4,1,2", {}, /--ignore "Note"/],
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
