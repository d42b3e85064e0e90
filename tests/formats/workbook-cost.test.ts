import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { LINEAR, workCounter } from "../support/count-work.ts";

const workOf = await workCounter();
const { read, workbook } = await import("./reading.ts");
const files = scratch();

/** A class's marks on three items, with a note in one column beside each row, and another in a row below. */
function marks(learners: number, noteColumn: string, noteRow: number) {
  const cells: [string, string | number][] = Object.entries({ A1: "student", B1: "q1", C1: "q2", D1: "q3" });
  for (let row = 2; row < learners + 2; row++) {
    const values = { A: `s${row}`, B: row % 2, C: row % 3 && 1, D: row % 5 && 1, [noteColumn]: "seen" };
    for (const [column, value] of Object.entries(values)) cells.push([`${column}${row}`, value]);
  }
  return workbook([...cells, [`${noteColumn}${noteRow}`, "the end"]]);
}

// As a rectangle this sheet has 17 billion cells, and its filled rows alone have 82 million.
test("a workbook with notes in its last column and row is read in a heap of 64 MB", async () => {
  const file = files.write("notes.xlsx", marks(5000, "XFD", 1_048_576));
  const fit = await itemwise(["calibrate", file, "--json"], { env: { NODE_OPTIONS: "--max-old-space-size=64" } });
  expect(fit.code, fit.stderr).toBe(0);
  expect(JSON.parse(fit.stdout).responses).toBe(15_000);
});

test("the work of reading a workbook follows its filled cells, and not how far apart they lie", async () => {
  function workOn(file: Uint8Array) {
    async function* bytes() {
      yield file;
    }
    return workOf(() => read({ bytes: bytes(), gunzip: (packed) => packed }));
  }
  await workOn(marks(5, "F", 9));
  const near = await workOn(marks(100, "F", 103));
  expect((await workOn(marks(100, "XFD", 1_048_576))) / near).toBeLessThan(2);
  expect((await workOn(marks(400, "F", 403))) / near).toBeLessThan(LINEAR);
});
