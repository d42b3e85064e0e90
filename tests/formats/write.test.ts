import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { defined } from "../../src/formats/files/plain-values.ts";
import { itemSchema } from "../../src/records/item.ts";
import { outcomeFault } from "../../src/records/outcome.ts";
import { responseSchema } from "../../src/records/response.ts";
import { csvLine, ITEM_COLUMNS, recordWriter, RESPONSE_COLUMNS } from "../../src/formats/write.ts";
import { read } from "./reading.ts";

const SEEDED = { seed: 7, numRuns: 150 };
const PIECES = [
  ...Array.from("=+-@'\",;|\t\r\n \u00a0\u0301e7[{<学😀"),
  "NA",
  "Total",
  "id",
  "learner",
  "```",
  "::",
  "ANSWER: A",
  "[]",
  "\ufeff",
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 4 });
const number = (min: number, max: number) => fc.double({ min, max, noNaN: true }).map((value) => value + 0);
const records = <T extends object>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }, ...requiredKeys: (keyof T)[]) =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });

test("no text becomes a formula, whichever delimiter the spreadsheet expects, and numbers stay numbers", () => {
  expect(csvLine(["=1+1", "-2", -2, "@a", "plain", null])).toBe("'=1+1,'-2,-2,'@a,plain,\n");
  fc.assert(
    fc.property(text, fc.constantFrom(",", ";", "\t"), (cell, delimiter) => {
      const cells = Papa.parse<string[]>(csvLine([cell]), { delimiter, newline: "\n" }).data.flat();
      expect(cells.filter((each) => /^\s*[=+\-@]/.test(each))).toEqual([]);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

describe.each(["csv", "jsonl"] as const)("what is written as %s reads back unchanged", (format) => {
  const again = (columns: string[], rows: object[]) => {
    const writer = recordWriter(format, columns);
    return read(writer.header + rows.map((row) => writer.line(row)).join(""));
  };

  test("responses", async () => {
    const response = records(
      {
        id: text,
        learner: text,
        item: text,
        score: number(0, 1),
        correct: fc.boolean(),
        marks: number(-1, 4),
        max_marks: fc.constant(4),
        min_marks: fc.constant(-1),
        answer: text,
        omitted: fc.boolean(),
        time_ms: fc.oneof(number(-5, 1e9), fc.constant(1.234)),
        at: fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }).map((date) => date.toISOString()),
        topic: text,
        session: text,
      },
      "learner",
      "item",
    ).filter((fields) => !outcomeFault(fields));
    await fc.assert(
      fc.asyncProperty(fc.array(response, { minLength: 1 }), async (rows) => {
        expect((await again(RESPONSE_COLUMNS, rows)).responses).toEqual(rows);
      }),
      SEEDED,
    );
  });

  test("items", async () => {
    const item = records(
      {
        id: text,
        passage: text,
        stem: text,
        options: fc.array(records({ key: text, text }, "key", "text")),
        answer: text,
        also_accept: fc.array(text),
        topics: fc.array(text),
        group: text,
        label: fc.oneof(fc.constantFrom("easy", "hard"), number(-1e4, 1e4), fc.constant(1.234)),
        facility: number(0, 1),
        parameters: records({ a: number(0.01, 20), b: number(-9, 9), c: number(0, 0.5), sd: number(0.001, 9) }, "b"),
        traces: fc.array(records({ model: text, text, truncated: fc.boolean() }, "text")),
        metadata: fc.dictionary(text, text),
      },
      "id",
    );
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(item, { minLength: 1, selector: ({ id }) => id }), async (rows) => {
        expect((await again(ITEM_COLUMNS, rows)).items).toEqual(rows);
      }),
      SEEDED,
    );
  });

  test("estimates, as parameters", async () => {
    const columns = ["id", "difficulty", "difficulty_sd", "discrimination", "guessing", "responses"];
    const estimate = records(
      {
        id: text,
        difficulty: number(-9, 9),
        difficulty_sd: number(0.001, 2),
        discrimination: number(0.01, 9),
        guessing: number(0, 0.5),
      },
      "id",
      "difficulty",
      "discrimination",
      "guessing",
    );
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(estimate, { minLength: 1, selector: ({ id }) => id }), async (rows) => {
        const items = rows.map((row) => ({
          id: row.id,
          parameters: defined({ a: row.discrimination, b: row.difficulty, c: row.guessing, sd: row.difficulty_sd }),
        }));
        expect((await again(columns, rows)).items).toEqual(items);
      }),
      SEEDED,
    );
  });

  test("learners", async () => {
    const rows = [{ learner: "=cmd", ability: -0.25, ability_sd: 0.5, responses: 12 }];
    expect((await again(Object.keys(rows[0]), rows)).learners).toEqual([
      { learner: "=cmd", ability: { mean: -0.25, sd: 0.5 } },
    ]);
  });
});

test("the columns of a written file are all the fields of its records", () => {
  expect(ITEM_COLUMNS.toSorted()).toEqual(Object.keys(itemSchema.shape).sort());
  expect(RESPONSE_COLUMNS.toSorted()).toEqual(Object.keys(responseSchema.shape).sort());
});
