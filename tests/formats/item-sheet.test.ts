import { expect, test } from "vitest";
import { lines, read } from "./reading.ts";

const OPTIONS = [
  { key: "A", text: "3" },
  { key: "B", text: "1" },
  { key: "C", text: "2" },
];
const ITEM = {
  id: "q1",
  stem: "What is 4 - 3?",
  options: OPTIONS,
  answer: "B",
  topics: ["sums", "year 1"],
  label: "easy",
};

test.each([
  lines("id,stem,option_a,option_b,option_c,answer,topics,label", "q1,What is 4 - 3?,3,1,2,B,sums; year 1,easy"),
  lines(
    "Bank 2",
    "ID;Question;A;B;C;D;Correct;Tags;Difficulty;Points",
    "q1;What is 4 - 3?;3;1;2;;b);sums|year 1;Easy;1",
  ),
  lines("item,text,a,b,c,key,topic,level", "q1,What is 4 - 3?,3,1,2,1,sums;year 1,E"),
  lines(
    "id,stem,options,answer,topics,label",
    'q1,What is 4 - 3?,A) 3|B) 1|C) 2,Option B,"[""sums"",""year 1""]",easy',
  ),
  JSON.stringify({
    ...ITEM,
    stem: undefined,
    question: ITEM.stem,
    options: undefined,
    choices: [3, 1, 2],
    passage: null,
  }),
  lines("id,stem,choices,answer,topics,label", `q1,What is 4 - 3?,"['3', '1', '2']",B,"['sums', 'year 1']",easy`),
  JSON.stringify({ items: [{ ...ITEM, difficulty: { mean: 1, sd: 1 }, discrimination: 2, level: "hard", flags: [] }] }),
])("an author's item is read however it is laid out: %#", async (file) => {
  expect((await read(file)).items).toEqual([ITEM]);
});

test("the sheet's other answers show whether 2 is a text or a place", async () => {
  const answers = async (...rows: string[]) =>
    (await read(lines("id,stem,Choice A,Choice B,Choice C,answer", ...rows))).items.map(({ answer }) => answer);
  expect(await answers("x,s,2,4,6,2", "y,t,5,7,9,7")).toEqual(["A", "B"]);
  expect(await answers("x,s,2,4,6,2", "y,t,5,7,9,1")).toEqual(["B", "A"]);
});

test("an answer and its distractors become options, and an item with no id gets the same one every time", async () => {
  const { items } = await read("question,correct answer,distractor 1,distractor 2\nA noble gas?,Neon,Salt,Iron");
  expect(items).toMatchObject([{ options: [{ text: "Iron" }, { text: "Neon" }, { text: "Salt" }], answer: "B" }]);
  const again = await read("question,A,B,C,answer\nOther?,x,y,z,A\nA  noble gas?,Salt,Neon,Iron,B");
  expect(again.items[1].id).toBe(items[0].id);
});

test.each([
  ["item,a,b,c\ni1,2,-1.5,0.2\nTotal,2,-1.5,0.2", { a: 2, b: -1.5, c: 0.2 }],
  ["item;a;b;c\ni1;2;−1,500;0,2", { a: 2, b: -1.5, c: 0.2 }],
  ['"","a1","d","g","u"\n"i1",2,3,0.2,1', { a: 2, b: -1.5, c: 0.2 }],
  ['"","Dffclt","Dscrmn"\n"i1",-1.5,2', { a: 2, b: -1.5 }],
  ["item,difficulty\ni1,-1.5", { b: -1.5 }],
  ["id,difficulty,difficulty_sd,discrimination,guessing,level\ni1,0.5,0.3,2,0,hard", { a: 2, b: 0.5, c: 0, sd: 0.3 }],
  ['{"id": "i1", "parameters": {"a": "2", "b": 1, "c": null}}', { a: 2, b: 1 }],
])("a table of parameters is read on the metric a(θ − b): %#", async (file, parameters) => {
  expect((await read(file)).items).toEqual([{ id: "i1", parameters }]);
});

test("options A, B and C stand beside parameters a, b and c", async () => {
  const { items } = await read("id,stem,A,B,C,answer,a,b,c\nq1,s,3,1,2,B,1.1,0.4,0.2");
  expect(items).toEqual([
    { id: "q1", stem: "s", options: OPTIONS, answer: "B", parameters: { a: 1.1, b: 0.4, c: 0.2 } },
  ]);
});

test("an item with a negative slope is kept, without its parameters", async () => {
  const { items, summary } = await read("item,a,b\ni1,-0.2,9\ni2,1,0");
  expect(items).toEqual([{ id: "i1" }, { id: "i2", parameters: { a: 1, b: 0 } }]);
  expect(summary.skipped).toMatchObject([{ examples: ["line 2"] }]);
});

test("a second item with one id is kept under another, and the summary says so", async () => {
  const { items, summary } = await read("id,stem\nq1,s\nq1,t\nq1,s");
  expect(items.map(({ id }) => id)).toEqual(["q1", "q1 (2)"]);
  expect(summary.notes).toEqual(['The id "q1" is taken, so the item at line 3 is "q1 (2)".']);
});

test.each([
  ["id,a,b,c,D\ni1,1,0.5,0.2,1.702", { a: 1.702, b: 0.5, c: 0.2 }],
  ["id,a,b,c,d\ni1,1,0.5,0.2,1", { a: 1, b: 0.5, c: 0.2 }],
  ["id,a,b,d\ni1,2,-0.6,1.2", { a: 2, b: -0.6 }],
  ['"a1" "d" "g" "u"\n"i1" 2 1 0 1', { a: 2, b: -0.5, c: 0 }],
  ['"","a1","d1","d2"\n"i1",1.2,0.6,-1', undefined],
  ['"","xsi","se.xsi"\n"i1",-1.5,0.06', { b: -1.5, sd: 0.06 }],
  ['"","a1","a2","d"\n"i1",1.2,0,0.6\n"i2",0.05,1.4,-0.7', undefined],
  ['"","a","b1","b2"\n"i1",1.2,-1,0.6', undefined],
  ['"","a1","d","g","u"\n"i1",1.2,0.6,0,0.9', undefined],
])("parameters on another metric are converted, and those of another model left out: %#", async (file, parameters) => {
  expect((await read(file)).items[0]).toEqual({ id: "i1", parameters });
});

test("a testlet is a set", async () => {
  expect((await read("id,stem,testlet,step\nq1,s,p1,2")).items).toEqual([{ id: "q1", stem: "s", set: "p1", step: 2 }]);
});

test("a fold is kept", async () => {
  expect((await read('{"id": 7, "label": 2, "fold": 0}')).items).toEqual([{ id: "7", label: 2, fold: 0 }]);
});

test.each([
  ["id,stem,difficulty\nq1,s,0.8", /may be a rating, a share correct or logits. Pass --map/],
  ["id,stem,A,B,answer\nq1,s,x,y,E", /line 2: answer is "E", which is none of the options \(A, B\)/],
  ["id,stem,label\nq1,s,tricky", /line 2: label is "tricky"/],
  ["id,stem\n,Why?", /line 2: the id is empty/],
  ["item,a,b,c\ni1,1,0,20", /line 2: c is 20/],
  ['{"id": "q", "choices": ["x", "y", "z"], "answer": 1}', /from 0 or from 1/],
  ['{"id": "q", "traces": [{"model": "m"}]}', /line 1: traces.0.text/],
])("a fault or an ambiguity is named: %#", async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});
