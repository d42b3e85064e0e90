import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTrace } from "../../../src/coldstart/traces/parse-trace.ts";
import { LIMITS } from "../../../src/records/limits.ts";

const [think, answer] = ["Let me add them. That gives 4.", "The answer is 4."];

test.each([
  ["both tags", { text: `<think>\n${think}\n</think>\n\n${answer}` }],
  ["only the closing tag", { text: `${think}\n</think>\n${answer}` }],
  ["a separate field", { text: answer, reasoning: think }],
  ["a separate field that keeps its tags", { text: answer, reasoning: `<think>${think}</think>` }],
  ["a separate field and a stray closing tag", { text: `</think>${answer}`, reasoning: think }],
  ["both ways at once", { text: `<think>${think}</think>${answer}`, reasoning: think }],
  ["Mistral's tags", { text: `[THINK]${think}[/THINK]${answer}` }],
])("thinking is found with %s", (_, trace) => {
  expect(parseTrace(trace)).toEqual({ think, answer, truncated: false });
});

test.each([answer, `<think>\n\n</think>\n\n${answer}`])("%j is a solution with no thinking part", (text) => {
  expect(parseTrace({ text })).toEqual({ think: "", answer, truncated: false });
});

test.each([
  ["an unclosed tag", { text: `<think>${think}` }],
  ["reasoning and no content", { text: "", reasoning: think }],
  ["nothing after the closing tag", { text: `${think}</think>\n` }],
  ["the server's word, and no tag", { text: think, truncated: true }],
])("a trace cut off with %s is truncated thinking, not a short solution", (_, trace) => {
  expect(parseTrace(trace)).toEqual({ think, answer: "", truncated: true });
});

test("a trace cut off in its solution keeps both parts", () => {
  expect(parseTrace({ text: `${think}</think>The ans`, truncated: true })).toEqual({
    think,
    answer: "The ans",
    truncated: true,
  });
});

test("wherever the tags fall, every word ends up in exactly one part", () => {
  const texts = fc.string({ unit: fc.constantFrom("<think>", "</think>", "[THINK]", "w", " ", "\n"), maxLength: 20 });
  fc.assert(
    fc.property(texts, fc.boolean(), (text, truncated) => {
      const parsed = parseTrace({ text, truncated });
      expect((parsed.think + parsed.answer).replace(/\s/g, "")).toBe(text.replace(/[^w]/g, ""));
      if (parsed.answer === "") expect(parsed.truncated).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(["<think>", "</think>", "<think", " "])(
  "the longest trace allowed, of nothing but %j, is parsed",
  (piece) => {
    const text = piece.repeat(LIMITS.traceLength / piece.length);
    expect(parseTrace({ text: `${text}</think>end`, reasoning: text }).answer).toBe("end");
  },
);
