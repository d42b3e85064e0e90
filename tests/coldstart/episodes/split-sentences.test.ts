import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../../src/records/limits.ts";
import { growthMeter, LINEAR } from "../../support/count-work.ts";

const growth = await growthMeter();
const { splitSentences } = await import("../../../src/coldstart/episodes/split-sentences.ts");

test.each([
  "The mean is 3.5 and the range is .25 wide.",
  "Take a prime, e.g. Seven, i.e. Not six.",
  "Dr. Lee, Mrs. Park and Prof. Ruiz agree.",
  "J. K. Rowling and Booker T. Washington wrote books.",
  "The U.S. economy grew, as Kim et al. (2020) show in Fig. 3.",
  "Since $x = 1.$ And then it follows.",
  "Since $x = 1. Y = 2$ we are done.",
  "Since $ x = 1. Y = 2 $ we are done.",
  "Since $p = \\$5. Q = \\$6$ we are done.",
  "Since \\(a. B\\) and \\[c.\n\nD\\] and $$e.\n\nF$$ hold, we stop.",
  "\\begin{align}a &= 1. \\\\\n\nB &= 2.\\end{align}",
  "There are 5! = 120 ways, and n! is even.",
  "The list 1, 2, ... n is finite.",
  'She asked "why?" and left.',
  "Call `list.sort(). Reverse()` on it.",
  "Run this:\n```py\nx = 1. \n\nPrint(x). Done\n```",
  "We know:\n\n1. The sum is 7\n2. The product is 12\n- a. One more",
  "**Step 2. Solve it**",
])("keeps %j whole", (sentence) => {
  expect(splitSentences(`First one. \n\n${sentence}\n\nLast one.`)).toEqual(["First one.", sentence, "Last one."]);
});

test.each([
  [["So x = 3.", "5 is too big.", "Is it?", "Yes!", "Good."]],
  [["It costs $5.", "The other costs $6.", "So $x$ is 11."]],
  [["I pick option B.", "It fits."]],
  [["So the answer is C.", "Wait, no.", "6 is even."]],
  [['He said "stop."', "Then he left."]],
  [["**Check it.**", "It works."]],
  [["An unclosed \\( formula.", "It hides nothing."]],
  [["Hmm...", "Let me think."]],
  [["So x = 2.", "y is then 3."]],
])("splits %j", (sentences) => {
  expect(splitSentences(sentences.join(" "))).toEqual(sentences);
});

test("a list's numbers stay with their entries", () => {
  expect(splitSentences("1. Add them.\n2. Halve it.")).toEqual(["1. Add them.", "2. Halve it."]);
});

test("headings stand alone, rules are dropped, and Windows line ends change nothing", () => {
  const text = "Intro\n### Step 1: Add\nThe sum is 4\n\n---\n\nDone";
  expect(splitSentences(text)).toEqual(["Intro", "### Step 1: Add", "The sum is 4", "Done"]);
  expect(splitSentences(text.replaceAll("\n", "\r\n"))).toEqual(splitSentences(text));
});

test("Chinese full stops need no space after them", () => {
  expect(splitSentences("先求和。对吗？对。")).toEqual(["先求和。", "对吗？", "对。"]);
});

const PIECES = [
  ...Array.from('$`.!?:#*"()\\ \n\tAa1。😀'),
  "$$",
  "\\[",
  "\\]",
  "\\(",
  "```",
  "\\begin{",
  "\n\n",
  "e.g.",
  "1. ",
  "A. ",
  "---",
  "\r",
];

test("no letter or digit is lost, added or moved", () => {
  const content = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const texts = fc.oneof(fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60 }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = splitSentences(text);
      expect(content(sentences.join(" "))).toBe(content(text));
      for (const sentence of sentences) expect(content(sentence)).not.toBe("");
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("the work of splitting grows in line with a trace's length, whatever it repeats", async () => {
  const patterns = fc.sample(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 2, maxLength: 4 }), {
    seed: 2,
    numRuns: 15,
  });
  for (const pattern of [...PIECES, ...patterns])
    expect(await growth(pattern, async (run) => splitSentences(`${run} end`)), pattern).toBeLessThan(LINEAR);
});

test("the longest trace allowed is split, whatever it repeats", () => {
  for (const pattern of ["a", "$", "\\(", "A. "]) {
    const text = `${pattern.repeat(LIMITS.traceLength / pattern.length)} end`;
    expect(splitSentences(text).at(-1)).toMatch(/end$/);
  }
});
