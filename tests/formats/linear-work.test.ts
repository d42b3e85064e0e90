import { expect, test } from "vitest";
import { growthMeter, LINEAR } from "../support/count-work.ts";

const growth = await growthMeter();
const { read } = await import("./reading.ts");

async function readOrRefuse(name: string, text: string) {
  async function* bytes() {
    yield new TextEncoder().encode(text);
  }
  await read({ bytes: bytes(), gunzip: (packed) => packed }, {}, name).catch((error) => {
    if (error.name !== "InputError") throw error;
  });
}

const FILES: [name: string, text: (run: string) => string][] = [
  ["file.gift", (run) => `::t::x${run}y {=${run}z}\n// ${run}`],
  ["aiken", (run) => `Stem\nA) x\nB) y\nANSWER: A\n${run}z\nA) ${run}z\nB) y\nANSWER: ${run}z`],
  ["responses", (run) => `learner,item,score,time_ms,note\nu,q,1,"${run}z",\nu,q,"x${run}z",1,`],
  ["items", (run) => `id,stem,topics\nq,"'x${run}z","${run}z"`],
];

test.each([" ", "1", "{", "\\", "'", " '", "<b>", "[id:", "=a", "::", "```", "A) x\n", "\n"])(
  "the work of reading a run of %j grows in line with its length",
  async (piece) => {
    for (const [name, text] of FILES)
      expect(await growth(piece, (run) => readOrRefuse(name, text(run))), name).toBeLessThan(LINEAR);
  },
);

test("the count shows a regular expression that backtracks over a run", async () => {
  expect(await growth(" ", async (run) => `${run}z`.replace(/\s+$/, ""))).toBeGreaterThan(10);
});
