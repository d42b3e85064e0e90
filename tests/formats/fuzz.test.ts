import fc from "fast-check";
import { expect, test } from "vitest";
import { instant } from "../../src/formats/cells/date.ts";
import { isoDuration, writtenDuration } from "../../src/formats/cells/duration.ts";
import { fromCaliper } from "../../src/formats/events/caliper.ts";
import { fromXapi } from "../../src/formats/events/xapi.ts";
import { InputError } from "../../src/records/input-error.ts";
import { itemSchema } from "../../src/records/item.ts";
import { outcomeFault } from "../../src/records/outcome.ts";
import { responseSchema } from "../../src/records/response.ts";
import { read } from "./reading.ts";

const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 11), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const soup = (pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" });

/** Any file gives valid records or an InputError. */
async function survives(text: string, name = "file") {
  const file = await read(text, {}, name).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  for (const item of file?.items ?? []) itemSchema.parse(item);
  for (const response of file?.responses ?? []) expect(outcomeFault(responseSchema.parse(response))).toBeUndefined();
}

const GIFT = [
  ...Array.from("{}=~#\\ \n<>*%"),
  "::",
  "\n\n",
  "%50%",
  "->",
  "[html]",
  "//",
  "[id:",
  "]",
  "T",
  "x",
  "####",
  "$CATEGORY:",
  "<b>",
  "1..2",
];
const AIKEN = ["A) ", "B) ", "C. ", "a.", "ANSWER:", "ANSWER: A", " ", "\n", "\r", "x", "?", "B"];

test.each([
  ["file.gift", "", GIFT],
  ["file.gift", "::t::Stem {", GIFT],
  ["file", "Stem\nA) x\nB) y\nANSWER: A\n", AIKEN],
])("no text breaks a question reader: %s %#", async (name, start, pieces) => {
  await fc.assert(
    fc.asyncProperty(soup(pieces), (text) => survives(start + text, name)),
    SEEDED,
  );
});

const NAMES =
  `learner item id score correct marks max_marks min_marks answer response key omitted time_ms time_s rt at topic
  stem options A B a b d difficulty sd label topics parameters traces ability ability_sd q1 q2 __proto__ distractor`.split(
    /\s+/,
  );
const CELLS = [
  "",
  "0",
  "1",
  "1",
  "7",
  "-1",
  "0.5",
  "1e999",
  "1e308",
  "9e15",
  "u",
  "A",
  "NA",
  "KEY",
  "Total",
  "1/0",
  "[]",
  "[{}]",
  "{}",
  "1:30",
  "2024-01-31",
];

test("no table breaks a sheet reader", async () => {
  const names = fc.constantFrom(...NAMES, "Q. 1 /1.00", "5: Stem", "1.0", "email", "");
  const start = fc.constantFrom(
    [],
    ["learner", "item"],
    ["learner", "item", "score"],
    ["id", "stem"],
    ["student", "q1", "q2"],
  );
  const table = fc.tuple(start, fc.array(names, { maxLength: 4 })).chain((parts) => {
    const header = parts.flat();
    const row = fc.array(fc.constantFrom(...CELLS), { minLength: header.length, maxLength: header.length });
    return fc.array(row, { maxLength: 3 }).map((rows) => [header, ...rows].map((cells) => cells.join()).join("\n"));
  });
  await fc.assert(
    fc.asyncProperty(table, (text) => survives(text)),
    { ...SEEDED, numRuns: 4 * SEEDED.numRuns },
  );
});

test("no JSON breaks a reader or a converter", async () => {
  const value = fc.oneof(fc.constantFrom(...CELLS, 0, 1, true), fc.jsonValue({ maxDepth: 2 }));
  const start = fc.constantFrom(
    { learner: "u", item: "q" },
    { id: "q" },
    { actor: { mbox: "u" }, verb: { id: "/answered" }, object: { id: "q" } },
    { actor: "u", type: "GradeEvent", eventTime: "" },
  );
  const fields = fc.dictionary(fc.constantFrom(...NAMES, "result", "object", "timestamp", "generated"), value, {
    maxKeys: 3,
  });
  await fc.assert(
    fc.asyncProperty(start, fields, async (first, rest) => {
      const record = { ...first, ...rest };
      fromXapi([record]);
      fromCaliper(record);
      await survives(JSON.stringify(record));
    }),
    { ...SEEDED, numRuns: 2 * SEEDED.numRuns },
  );
});

test("a duration is finite or unread, and a well-formed one is exact", () => {
  fc.assert(
    fc.property(soup([...Array.from("PTWDHMSY019.,: -e"), "min", "secs"]), (text) => {
      for (const time of [isoDuration(text), writtenDuration(text, ".")]) expect(Number.isFinite(time ?? 0)).toBe(true);
    }),
    SEEDED,
  );
  fc.assert(
    fc.property(fc.nat(99), fc.nat(59), fc.nat(59_999), (hours, minutes, milliseconds) => {
      expect(isoDuration(`PT${hours}H${minutes}M${milliseconds / 1000}S`)).toBe(
        (hours * 60 + minutes) * 60_000 + milliseconds,
      );
    }),
    SEEDED,
  );
});

test("a moment is read back from the ways in which JavaScript writes it", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2e8, max: 2 ** 31 - 1 }), (seconds) => {
      const date = new Date(seconds * 1000);
      const local = (locale: string) => date.toLocaleString(locale, { timeZone: "UTC" });
      const readings = [
        instant(date.toUTCString()),
        instant(seconds),
        instant(date.toISOString().replace(/T(.*)\.000Z/, " $1")),
        instant(date.toISOString().replace("Z", "999+00:00")),
        instant(local("en-US"), "mdy"),
        instant(local("de")),
        instant(local("ja")),
      ];
      expect(new Set(readings)).toEqual(new Set([date.toISOString()]));
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test("how a file is cut into chunks changes nothing", async () => {
  const text = `learner,item,score\r\n${'"é,\r\n""x""",学生,1\r\n'.repeat(1200)}`;
  const bytes = new TextEncoder().encode(text);
  const expected = await read(text);
  expect(expected.lines.at(-1)).toBe(2400);
  for (const size of [7, 1001]) {
    async function* chunks() {
      for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
    }
    expect(await read({ bytes: chunks(), gunzip: (packed) => packed })).toEqual(expected);
  }
});
