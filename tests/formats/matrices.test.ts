import { describe, expect, test } from "vitest";
import { brief, lines, NO_OUTCOME, read } from "./reading.ts";

describe("a learner-by-item matrix", () => {
  const expected = ["ann q1 1", "ann q2 0", "bo q2 1"];

  test.each([
    lines("student,q1,q2", "ann,1,0", "bo,,1"),
    lines('"","q1","q2"', '"ann",1,0', '"bo",NA,1'),
    lines("Quiz 3", "", "Name;Gender;q1;q2;Total", "ann;1;yes;no;1", "bo;0;-;yes;1", "Average;0,5;1;0,5;1"),
    lines("id,group,q1,q2,comment", "ann,x,1,0,fine", "bo,y,,1,late"),
    lines("Course:,Maths,Date:,May", "id,q1,q2,q1_rt,q2_rt", "ann,1,0,3000,2000", "bo,,1,,900"),
    lines("pupil,q1,q2", "KEY,A,C", "ann,a,B", "bo,,C"),
    lines("pupil,q1,q2,Teacher", "KEY,A,C,see the book", "ann,a,B,late", "bo,,C,checked"),
    lines("pupil,q1,q2", "Max marks,2,5", "ann,2,0", "bo,,5"),
    lines('{"student": "ann", "q1": true, "q2": false}', '{"student": "bo", "q2": 1}'),
  ])("is read as one response a cell: %#", async (file) => {
    expect(await brief(file)).toEqual(expected);
  });

  test("may have its own code for no answer", async () => {
    expect(await brief("student,q1,q2\nann,1,0\nbo,9,1", { missing: ["9"] })).toEqual(expected);
    expect(await brief("student,item,score\nann,q1,1\nann,q2,0\nbo,q1,HINT\nbo,q2,1", { missing: ["hint"] })).toEqual(
      expected,
    );
  });

  test("may give full marks in its header", async () => {
    expect(await brief("Name,Q1 /2,Q2 /5\nann,1,5\nAverage,1,5")).toEqual(["ann Q1 0.5", "ann Q2 1"]);
  });

  test("may have numbered items, or no learner column", async () => {
    expect(await brief("student,1,2\nann,1,0")).toEqual(["ann 1 1", "ann 2 0"]);
    expect(await brief("i1,i2\n1,0\n0,0")).toEqual(["1 i1 1", "1 i2 0", "2 i1 0", "2 i2 0"]);
  });

  test.each([
    ["student,q1,q2,shoe\nann,1,0,38", /line 2: shoe is 38.*--ignore "shoe"/],
    ["student,q1,q2\nann,A,B\nbo,C,D", /Add a row of the right ones/],
    ["1,0,1\n0,0,1\n1,1,1", /there is no header/],
    ["student,q1,q1\nann,1,0", /"q1" has two columns/],
  ])("is refused when unclear: %#", async (file, message) => {
    await expect(read(file)).rejects.toThrow(message);
  });
});

test("a Moodle grades report keeps attempts in order, and has no answers in progress or on average", async () => {
  const { responses, skipped } = await read(
    lines(
      "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/3.00,Q. 1 /1.00,Q. 2 /2.00",
      "Lee,Ann,ann@x.example,Finished,2 May 2024  1:00 PM,2 May 2024  1:05 PM,5 mins,3.00,1.00,2.00",
      "Lee,Ann,ann@x.example,Finished,1 May 2024  9:00 AM,1 May 2024  9:10 AM,10 mins,0.25,-0.25,0.50",
      "Roy,Bo,bo@x.example,In progress,3 May 2024  9:00 AM,-,-,-,1.00,-",
      "Tan,Cy,cy@x.example,Finished,3 May 2024  9:00 AM,3 May 2024  9:01 AM,1 min,0.00,-,Requires grading",
      "Overall average,,,,,,,1.08,0.25,1.25",
    ),
  );
  const [first, second] = ["2024-05-01T09:10:00.000Z", "2024-05-02T13:05:00.000Z"];
  expect(responses).toEqual([
    { learner: "ann@x.example", item: "Q. 1", marks: -0.25, max_marks: 1, min_marks: -0.25, at: first },
    { learner: "ann@x.example", item: "Q. 2", marks: 0.5, max_marks: 2, at: first },
    { learner: "ann@x.example", item: "Q. 1", marks: 1, max_marks: 1, at: second },
    { learner: "ann@x.example", item: "Q. 2", marks: 2, max_marks: 2, at: second },
    { learner: "cy@x.example", item: "Q. 1", marks: 0, max_marks: 1, omitted: true, at: "2024-05-03T09:01:00.000Z" },
  ]);
  expect(skipped).toEqual({ "an unfinished attempt": 1, [NO_OUTCOME]: 1, "a row of totals or averages": 1 });
});

test("a German Moodle report is read too", async () => {
  const file = lines(
    'Nachname,Vorname,E-Mail-Adresse,Status,"Bewertung/2,00","F 1 /1,00","F 2 /1,00"',
    'Roy,Bo,bo@x.example,Beendet,"1,50","1,00","0,50"',
    'Gesamtdurchschnitt,,,,"1,50","1,00","0,50"',
  );
  expect(await brief(file)).toEqual(["bo@x.example F 1 1", "bo@x.example F 2 0.5"]);
});

test("a Canvas student analysis gives marks by question id, and the questions' text", async () => {
  const { responses, items, skipped } = await read(
    lines(
      'name,id,sis_id,submitted,attempt,"71: <p>Is 2 &lt; 3,\nor not?</p>",1.0,72: Name two,2.0,73: Any comments?,0.0,score',
      "Ann,5,S5,2024-05-02 10:00:00 UTC,2,,0.0,x,1.0,no,0.0,1.0",
      "Ann,5,S5,2024-05-01 10:00:00 UTC,1,yes,1.0,,,no,0.0,1.0",
    ),
  );
  expect(responses).toEqual([
    { learner: "5", item: "71", marks: 1, max_marks: 1, at: "2024-05-01T10:00:00.000Z" },
    { learner: "5", item: "71", marks: 0, max_marks: 1, omitted: true, at: "2024-05-02T10:00:00.000Z" },
    { learner: "5", item: "72", marks: 1, max_marks: 2, at: "2024-05-02T10:00:00.000Z" },
  ]);
  expect(items).toEqual([
    { id: "71", stem: "Is 2 < 3, or not?" },
    { id: "72", stem: "Name two" },
  ]);
  expect(skipped).toEqual({ [NO_OUTCOME]: 1 });
});
