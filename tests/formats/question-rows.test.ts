/** Sheets with a row for each question: results are never read as items, and an author's sheet still is. */
import { expect, test } from "vitest";
import { brief, lines, read } from "./reading.ts";

const RESULTS = ["Ann Metals? 1", "Ann Gases? 0", "Bo Metals? 1", "Bo Gases? 1", "Cy Metals? 0", "Cy Gases? 0"];
const OVERVIEW = [
  "#,Question,Question Type,Question Accuracy,Average Time per Question (mm:ss),Correct,Incorrect,Unattempted,Ann,Bo,Cy",
  "1,Metals?,Multiple Choice,67%,00:12,2,1,0,iron,iron,salt",
  "2,Gases?,Multiple Choice,33%,00:09,1,2,0,tin,neon,lead",
];

test.each([
  lines("Question,Type,Accuracy,Ann,Bo,Cy", "Metals?,Choice,67%,1,1,0", "Gases?,Choice,33%,0,1,0", "Total,,50%,1,2,0"),
  lines("#,Question,Correct,Incorrect,Ann,Bo,Cy", "1,Metals?,2,1,✓,✓,✗", "2,Gases?,1,2,✗,✓,✗"),
  lines("Topic,Question text,Ann,Bo,Cy,Class average", "Matter,Metals?,1,1,0,0.67", "Matter,Gases?,0,1,0,0.33"),
  lines("Question,Type,Max marks,Ann,Bo,Cy", "Metals?,Essay,4,4,4,0", "Gases?,Essay,2,0,2,0"),
  lines("Question,Answer,Ann,Bo,Cy", "Metals?,iron,iron,iron,salt", "Gases?,neon,tin,neon,tin"),
  lines("Question text,Correct answer,Ann,Bo,Cy", "Metals?,iron,1,1,0", "Gases?,neon,0,1,0"),
  lines(`${OVERVIEW[0]},KEY`, `${OVERVIEW[1]},iron`, `${OVERVIEW[2]},neon`),
])("results beside each question stop the reading, and the advice reads them: %#", async (file) => {
  await expect(read(file)).rejects.toThrow(
    /(?:Ann, Bo, Cy\. To read the results|along the top\. If so), pass --transpose/,
  );
  expect(await brief(file, { transpose: true })).toEqual(RESULTS);
});

test("answers with no key cannot be graded, and the questions alone can still be read", async () => {
  const file = lines(...OVERVIEW);
  await expect(read(file)).rejects.toThrow(/learners' answers: Ann, Bo, Cy.*add a column "KEY".*--map "stem=Question"/);
  await expect(read(file, { transpose: true })).rejects.toThrow('Add a column "KEY"');
  const { items } = await read(file, { map: { stem: "Question" } });
  expect(items.map(({ stem, answer, options }) => [stem, answer, options])).toEqual([
    ["Metals?", undefined, undefined],
    ["Gases?", undefined, undefined],
  ]);
});

test("the user can say which column names a turned sheet's items, and which is no learner", async () => {
  const file = lines("Nr,Frage,Quote,Ann,Bo,Cy", "1,Metals?,67%,1,1,0", "2,Gases?,33%,0,1,0");
  expect(await brief(file, { transpose: true, map: { item: "Frage" }, ignore: ["Quote"] })).toEqual(RESULTS);
});

test.each([
  lines("Question,Answer,Points,Time limit,Shuffle,Required", "2+2?,4,1,20,yes,no", "3+3?,6,2,20,no,yes"),
  lines("id,Question,Answer,Core,Printed", "q1,2+2?,4,1,0", "q2,3+3?,6,0,1"),
  lines("Question,Answer,Writer,Checker,Room", "2+2?,4,Ann,Bo,N1", "3+3?,6,Bo,Ann,N2"),
  lines("Question,Correct,Incorrect", "2+2?,4,5", "3+3?,6,9"),
  lines("id,a,b,Dim1,Dim2,Dim3", "i1,1.2,0.5,1,0,0", "i2,0.8,-1,0,1,1"),
])("an author's sheet with columns of its own is read as items: %#", async (file) => {
  const { items } = await read(file);
  expect(items).toHaveLength(2);
  for (const { answer, parameters } of items) expect(answer ?? parameters).toBeDefined();
});
