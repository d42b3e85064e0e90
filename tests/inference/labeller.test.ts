import fc from "fast-check";
import { expect, test } from "vitest";
import { loadLabeller } from "../../src/cli/load-models.ts";
import { EPISODES, trajectory } from "../../src/coldstart/episodes/episode.ts";
import { labelTrace } from "../../src/coldstart/episodes/label-trace.ts";
import { LIMITS } from "../../src/records/limits.ts";
import { EPISODES_WANTED, SOLUTION, STEM, THINKING, THOUGHT, TRACE } from "../support/worked-trace.ts";

const labeller = await loadLabeller();
const label = (trace: { text: string; reasoning?: string }) => labelTrace(labeller, { stem: STEM }, trace);

test("a plain case of each episode gets its label", async () => {
  expect((await label({ text: TRACE })).sentences.map(({ episode }) => episode)).toEqual(EPISODES_WANTED);
});

test("a lone closing tag and a separate field give the same sentences and episodes as both tags", async () => {
  const tagged = await label({ text: TRACE });
  expect(await label({ text: `${THOUGHT}\n</think>\n${SOLUTION}` })).toEqual(tagged);
  expect(await label({ text: SOLUTION, reasoning: THOUGHT })).toEqual(tagged);
});

test("labels stay with their sentences across the windows of a long trace", async () => {
  const texts = Array.from({ length: 1000 }, (_, at) => (at % 7 === 0 ? THINKING[4][1] : `${at} * 3 = ${at * 3}.`));
  const episodes = await labeller.label(
    STEM,
    texts.map((text) => ({ text, part: "think" })),
  );
  expect(episodes.map((episode) => episode === "monitor")).toEqual(texts.map((_, at) => at % 7 === 0));
});

test("any text gets one episode a sentence", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(...Array.from("\\$'.1a İ="), "\\boxed"), maxLength: 200 }),
  );
  const sentences = fc.array(fc.record({ text, part: fc.constantFrom("think" as const, "answer" as const) }));
  await fc.assert(
    fc.asyncProperty(text, sentences, async (stem, trace) => {
      const episodes = await labeller.label(stem, trace);
      expect(episodes.filter((episode) => EPISODES.includes(episode))).toHaveLength(trace.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["one sentence", "word ", 1],
  ["tiny sentences", "So ok. Go ", 40_001],
])("the longest trace allowed is labelled when it is %s", async (_, piece, count) => {
  expect((await label({ text: piece.repeat(LIMITS.traceLength / piece.length) })).sentences).toHaveLength(count);
});

test("a trajectory collapses runs", () => {
  const sentences = (["read", "read", "plan", "read"] as const).map((episode) => ({
    text: "",
    part: "think" as const,
    episode,
  }));
  expect(trajectory(sentences).map(Object.values)).toEqual([
    ["read", 2],
    ["plan", 1],
    ["read", 1],
  ]);
});
