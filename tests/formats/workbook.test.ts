import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { brief, read, workbook, zip } from "./reading.ts";

// Written by openpyxl: a sheet of notes, then "Term 1" with a title, real dates, a duration and a boolean, then "Items".
const WORKBOOK = readFileSync(new URL("fixtures/class.xlsx", import.meta.url));

test("a workbook's first sheet with a header is read, with its typed cells", async () => {
  const { responses, lines, summary } = await read(WORKBOOK);
  expect(responses).toEqual([
    { learner: "007", item: "12", score: 1, time_ms: 63_000, at: "2024-03-05T10:00:07.000Z" },
    { learner: "7", item: "12", score: 0.5, time_ms: 8000, at: "2024-03-15T09:05:01.000Z" },
  ]);
  expect(lines).toEqual([4, 6]);
  expect(summary.notes.join()).toContain('only "Term 1" was read');
});

test("another sheet can be named", async () => {
  expect((await read(WORKBOOK, { sheet: "items" })).items).toEqual([{ id: "12", parameters: { a: 1.2, b: -0.4 } }]);
  await expect(read(WORKBOOK, { sheet: "x" })).rejects.toThrow('Its sheets are "Notes", "Term 1", "Items"');
});

test("a note in the last cell of a sheet changes nothing", async () => {
  const table = Object.entries({ B2: "q1", C2: "q2", XFD2: "mine", B3: 1, C3: 0, B5: 0, XFD1048576: "note" });
  expect(await brief(workbook(table))).toEqual(["1 q1 1", "1 q2 0", "3 q1 0"]);
});

test.each([
  [WORKBOOK.subarray(0, 2000), /cannot be unzipped/],
  [zip({ "xl/workbook.xml": "<a>" }), /cannot be read as a workbook/],
  [zip({ "content.xml": "<a/>" }), /OpenDocument/],
  [zip({ "notes.txt": "hello" }), /neither an .xlsx workbook nor a QTI package/],
  [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1), /old or password-protected/],
])("what is no workbook is named: %#", async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});
