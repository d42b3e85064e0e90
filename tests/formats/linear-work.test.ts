import { expect, test } from "vitest";
import { workCounter } from "../support/count-work.ts";

const workOf = await workCounter();
const { read } = await import("./reading.ts");

/** How many times the work grows from a run of 200 characters to one of 800: at most 4 if it is linear, and up to 16 if quadratic. */
async function growth(piece: string, work: (run: string) => Promise<unknown>) {
  const at = (length: number) => workOf(() => work(piece.repeat(length / piece.length)));
  await at(10);
  return (await at(800)) / (await at(200));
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
      expect
        .soft(
          await growth(piece, (run) =>
            read(text(run), {}, name).catch((e) => {
              if (e.name !== "InputError") throw e;
            }),
          ),
          name,
        )
        .toBeLessThan(5);
  },
);

test("the count shows a regular expression that backtracks over a run", async () => {
  expect(await growth(" ", async (run) => `${run}z`.replace(/\s+$/, ""))).toBeGreaterThan(10);
});
