import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { describeSummary } from "../../src/formats/read.ts";
import { scoreOf } from "../../src/records/outcome.ts";
import { lines, NO_OUTCOME, read } from "./reading.ts";

const CLEAN = lines(
  "learner,item,score,time_ms,at",
  "Zoë Lee,q1,1,1200,2024-03-05T10:00:00Z",
  "Bo,q1,0.5,13400,2024-03-15T21:30:00Z",
);
const RECORDS = [
  { learner: "Zoë Lee", item: "q1", score: 1, time_ms: 1200, at: "2024-03-05T10:00:00.000Z" },
  { learner: "Bo", item: "q1", score: 0.5, time_ms: 13400, at: "2024-03-15T21:30:00.000Z" },
];
const european = CLEAN.replaceAll(",", ";").replace("0.5", "0,5");
const dated = (first: string, second: string) => CLEAN.replace(/2024-03-05\S+/, first).replace(/2024-03-15\S+/, second);
const timed = (first: string, second: string) => CLEAN.replace("1200", first).replace("13400", second);

describe("a file as people save it gives the clean file's result", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      gzipped: gzipSync(CLEAN),
      "byte-order mark": `\ufeff${CLEAN}`,
      "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      "mixed line ends": CLEAN.replace("\n", "\r\n"),
      "no last line end": CLEAN.trimEnd(),
      tabs: CLEAN.replaceAll(",", "\t"),
      "semicolons and decimal commas": european,
      "points between thousands": european.replace("1200", "1.200").replace("13400", "13.400"),
      "commas between thousands": timed('"1,200"', '"13,400"'),
      "a separator line": `sep=;\n${european}`,
      "title rows": `Term 1, class 7\nExported:,2024-04-01\n\n${CLEAN}`,
      "group names above the header": `Who,,Result,,\n${CLEAN}`,
      "a row of units": CLEAN.replace("\n", "\n,,-,ms,\n"),
      "empty rows": `${CLEAN.replace("\nBo", "\n\n   \nBo")},,,,\n`,
      "a row of totals": `${CLEAN}Total,,1.5,14600,\n`,
      "two files joined": CLEAN.replace("\nBo", "\nlearner,item,score,time_ms,at\nBo"),
      "every cell quoted": CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n"),
      "spaces before quoted cells": CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(",", ", "),
      "spaces around cells": CLEAN.replaceAll(",", " , "),
      "a separator after each row": CLEAN.replaceAll("\n", ",\n"),
      "a code fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
      "unseen characters": CLEAN.normalize("NFD").replace(" ", "\u00a0"),
      "names in words": CLEAN.replace(/.*/, "Student ID,Question,SCORE,Time (ms),Timestamp"),
      seconds: timed("1.2", "13.4").replace("time_ms", "time_s"),
      "times with units": timed("1200 ms", "0:13.4"),
      "a time of unstated unit": timed("1.2", "13.4").replace("time_ms", "rt"),
      offsets: dated("2024-03-05 15:30:00+05:30", "2024-03-15T17:30-0400"),
      "day first": dated("05/03/2024 10:00", "15/03/2024 21:30"),
      "month first": dated("3/5/24 10:00 AM", "3/15/24 9:30 PM"),
      "month names": dated("5 March 2024  10:00 AM", '"Fri, Mar 15th, 2024 at 9:30 p.m."'),
      "Unix times": dated("1709632800", "1710538200000"),
      "day numbers": dated("45356.4166666667", "45366.8958333333"),
      "JSON Lines": lines("// a comment", ...RECORDS.map((record) => JSON.stringify(record))),
      "a JSON list": JSON.stringify(RECORDS, null, 2),
      "a wrapped JSON list": JSON.stringify({ responses: RECORDS, cursor: null }),
    }),
  )("%s", async (_, file) => {
    expect((await read(file)).responses).toEqual(RECORDS);
  });
});

const scores = async (column: string, cells: string[], options = {}) => {
  const file = lines(`learner;item;${column}`, ...cells.map((cell, index) => `u${index};q;${cell}`));
  const { responses, skipped } = await read(file, options);
  return { scores: responses.map(scoreOf), skipped };
};

test.each(["score", "correct"])("outcomes under %s are read as meant", async (column) => {
  const cells = ["true", '"1"', "1.0", "0.9", "TRUE", "yes", "0,5", "no", "0", "75%", "1/4", "１"];
  expect((await scores(column, cells)).scores).toEqual([1, 1, 1, 0.9, 1, 1, 0.5, 0, 0, 0.75, 0.25, 1]);
});

test("an empty outcome is skipped and counted, and is not a wrong answer", async () => {
  expect(await scores("score", ["", "NA", "-", "1", "n/a"])).toEqual({ scores: [1], skipped: { [NO_OUTCOME]: 4 } });
});

test("7 with no maximum is refused, with the fix", async () => {
  await expect(scores("score", ["1", "7"])).rejects.toThrow(
    "file, line 3: score is 7, but scores run from 0 to 1. Add a max_marks column, or pass --max-marks.",
  );
  expect((await scores("score", ["1", "7"], { maxMarks: 10 })).scores).toEqual([0.1, 0.7]);
  expect((await scores("score;max_marks", ["1;4", "7;10"])).scores).toEqual([0.25, 0.7]);
});

test("negative marks need their floor", async () => {
  await expect(scores("marks", ["-1"], { maxMarks: 4 })).rejects.toThrow(/below min_marks/);
  const { responses } = await read("learner,item,marks\nu,q,-1", { maxMarks: 4, minMarks: -1 });
  expect(responses).toEqual([{ learner: "u", item: "q", marks: -1, max_marks: 4, min_marks: -1 }]);
});

test("an odd or unreadable time never costs the outcome", async () => {
  const { responses } = await read(
    lines("learner,item,score,time_ms", ...["0", "-5", "", "259200000", "soon"].map((time) => `u,q,1,${time}`)),
  );
  expect(responses.map((response) => response.time_ms)).toEqual([0, -5, undefined, 259_200_000, undefined]);
});

test("ids stay distinct and as given", async () => {
  const ids = [
    "007",
    "7",
    "7.0",
    "1e3",
    "1000",
    "__proto__",
    "https://x.example/a?b=1",
    "a@b.example",
    "学生",
    "NA",
    "'t Hooft",
  ];
  const { responses } = await read(lines("learner,item,score", ...ids.map((id) => `${id},${id},1`)));
  expect(responses).toEqual(ids.map((id) => ({ learner: id, item: id, score: 1 })));
});

test("usual column names are understood, and the summary says how", async () => {
  const { responses, summary } = await read(
    lines(
      "user_id,problem_id,correct,ms_first_response,skill_name,teacher",
      "64525,51424,1,32454,Area,0",
      "64525,51435,,1,Area,0",
    ),
  );
  expect(responses).toEqual([{ learner: "64525", item: "51424", correct: true, time_ms: 32454, topic: "Area" }]);
  expect(describeSummary(summary).split("\n  ")).toEqual([
    "Read 1 response from file (CSV).",
    'Took learner from "user_id", item from "problem_id", time_ms from "ms_first_response", topic from "skill_name".',
    "Ignored columns: teacher.",
    `Skipped 1: ${NO_OUTCOME} (line 3).`,
  ]);
});

test("hints, attempt, variant and metadata are read, unless a column of that name holds something else", async () => {
  const header = "learner,item,score,hints,attempt,variant,metadata";
  expect((await read(lines(header, 'u,q,1,2,1,v3,"{""a"":1}"'))).responses).toEqual([
    { learner: "u", item: "q", score: 1, hints: 2, attempt: 1, variant: "v3", metadata: { a: 1 } },
  ]);
  expect((await read(lines(header, "u,q,1,Think of halves,final,,none"))).responses).toEqual([
    { learner: "u", item: "q", score: 1 },
  ]);
});

test("in id, item, resp the id is the learner", async () => {
  expect((await read("id,item,resp\n1,a,1")).responses).toEqual([{ learner: "1", item: "a", score: 1 }]);
});

test("beside a response, the answer is the key that grades it", async () => {
  const { responses } = await read(lines("student,question,response,answer", "u,q1,b,B", "u,q2,A,C"));
  expect(responses).toMatchObject([
    { answer: "b", correct: true },
    { answer: "A", correct: false },
  ]);
});

test("options name other columns, leave one out, and prefix the items", async () => {
  const options = { map: { learner: "Wer", item: "Frage", score: "Punkte" }, ignore: ["date"], itemPrefix: "t1/" };
  const { responses } = await read("Titel\nWer;Frage;Punkte;date\nu;f1;0,5;Montag", options);
  expect(responses).toEqual([{ learner: "u", item: "t1/f1", score: 0.5 }]);
});

test("a key that first appears far down a JSON Lines file is read", async () => {
  const early = Array.from({ length: 3000 }, (_, index) => JSON.stringify({ learner: index, item: "q", score: 1 }));
  const { responses } = await read(lines(...early, '{"learner": "u", "item": "q", "marks": 1, "max_marks": 4}'));
  expect(responses.at(-1)).toEqual({ learner: "u", item: "q", marks: 1, max_marks: 4 });
});

test("lines are counted through cells that span several", async () => {
  expect((await read('learner,item,score,note\nu,q,1,"a\nb\nc"\n\nv,q,0,')).lines).toEqual([2, 6]);
});

test.each([
  [dated("01/02/2024", "03/04/2024"), /line 2: "01\/02\/2024" may have the day or the month first. Pass --dates/],
  [dated("2024-02-30", "2024-03-01"), /line 2: at is "2024-02-30", which is not a date/],
  [dated("2024-02-29T10:00:00Z", "2024-04-31T10:00:00Z"), /line 3: at is "2024-04-31T10:00:00Z"/],
  ["learner;item;score;time_ms\nu;q;1;1.200", /line 2: "1.200" may have a decimal mark or a thousands separator/],
  ["learner,item,score\nu,q,0,5", /line 2: the row has 4 cells, but the header has 3/],
  ['learner,item,score\nu,q,1\n"v,q,1\nw,q,0\n', /line 3: a cell opens with a quote/],
  ["learner,item,score\n,q,1", /line 2: the learner is empty/],
  ["learner,item,score\nu,q,#DIV/0!", /line 2: score is "#DIV\/0!"/],
  ["learner,item,score,correct\nu,q,1,false", /line 2: correct is false, but the score is 1/],
  ["learner,item,score,score\nu,q,1,0", /two columns are named "score"/],
  ["item,score\nq,1", /line 1: no column names the learner.*--map learner=/],
  ["learner,frage,score\nu,q1,1\nu,q2,0", /no column names the item/],
  ["learner,item,foo\nu,q,1", /no column names the outcome/],
  [`learner,item,score\n${"u".repeat(513)},q,1`, /learner is longer than 512/],
  ['{"learner":"u","item":"q","score":1}\n{"learner":', /line 2: this is not valid JSON/],
  ['{"learner":12345678901234567890,"item":"q","score":1}', /too long to be kept exactly/],
  ['[{"learner":"u","item":"q","score":1},\n{"learner":"u","item":"q","score":2}]', /file, record 2: score is 2/],
  [Buffer.from(CLEAN, "latin1"), /is not UTF-8 text.*--encoding/],
  [gzipSync(CLEAN).subarray(0, 40), /cannot be gunzipped/],
  ["", /is empty/],
])("a fault or an ambiguity is named: %#", async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

test("each ambiguity has an option that settles it", async () => {
  expect((await read(dated("01/02/2024", "03/04/2024"), { dates: "mdy" })).responses[0].at).toMatch(/^2024-01-02/);
  expect((await read("learner;item;score;time_ms\nu;q;1;1.200", { decimal: "," })).responses[0].time_ms).toBe(1200);
  expect((await read(Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16" })).responses).toEqual(RECORDS);
});
