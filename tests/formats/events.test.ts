import { describe, expect, test } from "vitest";
import { fromCaliper } from "../../src/formats/events/caliper.ts";
import { fromXapi } from "../../src/formats/events/xapi.ts";
import { blobSource, readResponses } from "../../src/formats/read.ts";
import { scoreOf } from "../../src/records/outcome.ts";
import { lines, read } from "./reading.ts";

describe("xAPI", () => {
  const verb = (name: string) => ({ id: `http://adlnet.gov/expapi/verbs/${name}` });
  const statement = (fields: object = {}) => ({
    id: "e1",
    actor: { account: { homePage: "https://lms.example", name: "42" } },
    verb: verb("answered"),
    object: { id: "https://lms.example/q1" },
    result: { success: true },
    ...fields,
  });
  const only = (fields: object) => fromXapi([statement(fields)]).responses[0];

  test.each(["before", "after"])("a file read without a bank leaves out an answer voided %s it", async (place) => {
    const voiding = statement({ id: "v", verb: verb("voided"), object: { objectType: "StatementRef", id: "e1" } });
    const answers = [statement(), statement({ id: "e2" })];
    const text = JSON.stringify(place === "before" ? [voiding, ...answers] : [...answers, voiding]);
    const { batches, summary } = readResponses("file", blobSource(new Blob([text])));
    const ids = [];
    for await (const batch of batches) ids.push(...batch.map(({ id }) => id));
    expect([ids, summary.read]).toEqual([["e2"], 1]);
  });

  test("an answer with success and no score is read, with its item", () => {
    const definition = {
      interactionType: "choice",
      description: { en: "Which?" },
      choices: [{ id: "a", description: { en: "This" } }, { id: "b" }],
      correctResponsesPattern: ["a"],
    };
    const fields = {
      object: { id: "q", definition },
      result: { success: false, response: "b" },
      timestamp: "2024-03-05T11:00:00.123456+01:00",
    };
    expect(fromXapi([statement(fields)])).toMatchObject({
      responses: [{ id: "e1", learner: "42", item: "q", correct: false, answer: "b", at: "2024-03-05T10:00:00.123Z" }],
      items: [
        {
          id: "q",
          stem: "Which?",
          options: [
            { key: "a", text: "This" },
            { key: "b", text: "b" },
          ],
          answer: "a",
        },
      ],
    });
  });

  test.each([
    ["PT1M3.5S", 63_500],
    ["PT0S", 0],
    ["P16559.14S", 16_559_140],
    ["P0Y0M1DT1H", 90_000_000],
    ["PT", undefined],
    ["a while", undefined],
    [12, undefined],
  ])("the duration %s never drops the outcome", (duration, time) => {
    const response = only({ result: { success: true, duration } });
    expect([response.correct, response.time_ms]).toEqual([true, time]);
  });

  test.each([
    [{ raw: 2, max: 4 }, 0.5],
    [{ raw: 2, min: 1, max: 5 }, 0.25],
    [{ raw: -1, min: -1, max: 4 }, 0],
    [{ raw: "3.0", max: "4" }, 0.75],
    [{ scaled: 0.75 }, 0.75],
    [{ scaled: -0.25 }, 0],
  ])("the score %o outranks success", (score, expected) => {
    expect(scoreOf(only({ result: { score, success: false } }))).toBe(expected);
  });

  test("a statement with no id or timestamp is known by its content, in any order of keys", () => {
    const bare = statement({ id: undefined });
    const reordered = Object.fromEntries(Object.entries(bare).toReversed());
    const ids = fromXapi([bare, reordered, { ...bare, context: { registration: "2" } }]).responses.map(({ id }) => id);
    expect([ids[1] === ids[0], ids[2] === ids[0]]).toEqual([true, false]);
  });

  test("an e-mail address names a learner who has no account", () => {
    expect(only({ actor: { mbox: "mailto:ann@x.example" } }).learner).toBe("ann@x.example");
  });

  test("each sub-question of an evaluated problem counts once, though they share an id", () => {
    const evaluated = (object: object) =>
      statement({ verb: { id: "https://w3id.org/xapi/acrossx/verbs/evaluated" }, object });
    const converted = fromXapi([{ id: "p", objectType: "GroupActivity" }, { id: "p_1" }, { id: "p_2" }].map(evaluated));
    expect(converted).toMatchObject({
      responses: [
        { id: "e1", item: "p_1" },
        { id: "e1", item: "p_2" },
      ],
      indexes: [1, 2],
    });
  });

  const mixed = [
    statement({ object: { id: "quiz", definition: { type: "http://adlnet.gov/expapi/activities/assessment" } } }),
    statement({ verb: verb("experienced") }),
    statement({ result: { response: "An essay." } }),
    statement({ actor: { name: "Ann" } }),
    statement({ result: { score: { scaled: 7 } } }),
    statement(),
  ];

  test("what is no answer is counted, and a bad statement sinks no other", () => {
    const { responses, skipped, rejected } = fromXapi([...mixed, null]);
    expect(responses).toHaveLength(1);
    expect(skipped.map(({ examples }) => examples)).toEqual([["index 0"], ["index 1"], ["index 2"]]);
    expect(rejected).toMatchObject([{ index: 3, detail: /^actor/ }, { index: 4, detail: /^score/ }, { index: 6 }]);
  });

  test.each([JSON.stringify({ statements: mixed, more: "" }), lines(...mixed.map((each) => JSON.stringify(each)))])(
    "a file gives the same: %#",
    async (file) => {
      expect(await read(file)).toMatchObject({
        responses: fromXapi(mixed).responses,
        lines: [6],
        skipped: { malformed: 2 },
      });
    },
  );
});

describe("Caliper", () => {
  const grade = (id: string, type: string) => ({
    id,
    type: "GradeEvent",
    actor: "https://lms.example/grader",
    eventTime: "2024-03-05T12:00:00.000Z",
    object: {
      id: "attempt-1",
      assignee: "https://lms.example/users/42",
      assignable: { id: "q1", type },
      startedAtTime: "2024-03-05T10:00:00.000Z",
      endedAtTime: "2024-03-05T10:00:08.000Z",
    },
    generated: { scoreGiven: 3, maxScore: 4 },
  });

  test("a grade with a misspelt type is refused, and the type is named", () => {
    const events = [{ ...grade("g1", "AssessmentItem"), type: "gradeEvent" }, grade("g2", "AssesmentItem")];
    expect(fromCaliper(events).rejected.map(({ detail }) => detail)).toEqual([
      expect.stringContaining('"gradeEvent"'),
      expect.stringContaining('"AssesmentItem"'),
    ]);
  });
  const response = {
    id: "attempt-1",
    learner: "https://lms.example/users/42",
    item: "q1",
    marks: 3,
    max_marks: 4,
    time_ms: 8000,
    at: "2024-03-05T10:00:08.000Z",
  };
  const envelope = {
    sensor: "s",
    data: [grade("e1", "Assessment"), { type: "AssessmentItemEvent" }, grade("e2", "AssessmentItem")],
  };

  test("an item's grade belongs to the learner and the attempt, not to the grader and the event", () => {
    expect(fromCaliper(grade("e1", "AssessmentItem")).responses).toEqual([response]);
  });

  test("an envelope's other events are counted, over HTTP and in a file", async () => {
    expect(fromCaliper(envelope)).toMatchObject({
      responses: [response],
      skipped: [{ count: 1 }, { count: 1 }],
      rejected: [],
    });
    expect(await read(JSON.stringify(envelope))).toMatchObject({
      responses: [response],
      summary: { format: "Caliper" },
    });
  });
});

describe("as platforms really send them", () => {
  const sent = (result: object, description = "Why?") => ({
    actor: { account: { homePage: "https://one.example", name: "7" } },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "q", definition: { description: { en: description } } },
    result,
  });

  test("a problem out of 0 marks is judged by its success", () => {
    const { responses } = fromXapi([sent({ success: true, score: { min: 0, max: 0, raw: 0, scaled: 0 } })]);
    expect(responses).toMatchObject([{ correct: true }]);
  });

  test("a stem loses its tags, and plain text keeps its signs", () => {
    const stem = (text: string) => fromXapi([sent({ success: true }, text)]).items[0].stem;
    expect([stem("<p>1 &lt; 2?</p>\n"), stem("Is a<b?")]).toEqual(["1 < 2?", "Is a<b?"]);
  });

  test("one name on two platforms is two learners", async () => {
    const other = { ...sent({ success: false }), actor: { account: { homePage: "https://two.example/", name: "7" } } };
    const { responses } = await read(JSON.stringify([sent({ success: true }), other]));
    expect(responses.map(({ learner }) => learner)).toEqual(["7", "7 at two.example"]);
  });

  test("Open edX's grade of a problem is a response", () => {
    const assignable = { id: "block-v1:A+B+C+type@problem+block@p", type: "Assessment" };
    const { responses } = fromCaliper({
      type: "GradeEvent",
      eventTime: "2025-01-20T08:00:00Z",
      object: { id: "try", extensions: { assignee: { id: "u" }, assignable } },
      generated: { score: { scoreGiven: 1, maxScore: 2 } },
    });
    expect(responses).toMatchObject([{ learner: "u", item: assignable.id, marks: 1, max_marks: 2 }]);
  });
});
