import { expect, test } from "vitest";
import { LIMITS } from "../../../src/records/limits.ts";
import { fakeReasoner, solves } from "../../support/fake-reasoner.ts";
import { startOnnxWorker } from "../../support/start-onnx-worker.ts";
import { EPISODES_WANTED, STEM, THOUGHT, TRACE } from "../../support/worked-trace.ts";

const post = await startOnnxWorker();
const item = { stem: STEM };

test("the labeller runs in workerd", async () => {
  const { result } = await post("/label", JSON.stringify({ item, trace: { text: TRACE } }));
  expect(result.sentences.map(({ episode }: any) => episode)).toEqual(EPISODES_WANTED);
});

test("the longest trace allowed leaves most of an isolate's memory free", async () => {
  const text = `${THOUGHT} `.repeat(LIMITS.traceLength / (THOUGHT.length + 1));
  const { mebibytes } = await post("/label", JSON.stringify({ item, trace: { text } }));
  expect(mebibytes).toBeGreaterThan(0);
  expect(mebibytes).toBeLessThan(40);
});

test("the reasoning client runs in workerd, and outlasts a hang", async () => {
  const { url } = await fakeReasoner((response, body, count) => count > 1 && solves(response, body, count));
  const variables = { ITEMWISE_REASONER_URL: url, ITEMWISE_REASONER_MODEL: "m" };
  const { result } = await post("/solve", JSON.stringify({ item, variables }));
  expect(result).toMatchObject({ trace: { reasoning: "Let me add them. 2 + 2 = 4." } });
  // The reply costs 100, and the attempt that hung all that it could have written.
  expect(result.tokens).toBeGreaterThan(100 + 8192);
});
