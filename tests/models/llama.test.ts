import { afterAll, expect, test } from "vitest";
import { configuredReasoner } from "../../src/inference/reasoner/configuration.ts";
import { Reasoner } from "../../src/inference/reasoner/reasoner.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { startLlama } from "../support/llama.ts";

const files = scratch();
const llama = await startLlama();
afterAll(() => llama.stop());
const question = { stem: "What is the capital of France?" };
const solve = (stem: string, maxTokens: number, variables = {}) =>
  new Reasoner({ endpoint: configuredReasoner({ ...llama.env, ...variables })!.endpoint, maxTokens }).solve(
    { stem },
    { model: llama.model, profile: "direct" },
  );

test("a streamed trace that reaches the limit is marked, and its tokens are counted", async () => {
  const { trace, tokens } = await solve(question.stem, 16);
  expect(trace).toMatchObject({ model: llama.model, truncated: true, tokens: 16, text: expect.stringMatching(/\w+ \w+/) });
  expect(tokens).toBeGreaterThan(16 + 20);
});

test.each([true, false])("a trace that ends by itself is whole (stream: %s)", async (stream) => {
  // The grammar leaves the model a choice, and then makes it stop.
  const grammar = 'root ::= "The capital of France is " ("Lima" | "Paris" | "Rome") "."';
  const { trace } = await solve(question.stem, 64, { ITEMWISE_REASONER_FIELDS: JSON.stringify({ stream, grammar }) });
  expect(trace.text).toBe("The capital of France is Paris.");
  expect(trace.truncated).toBeUndefined();
});

test("a wrong key is a fault of the setup, and a passage past the context one of the item", async () => {
  await expect(solve("Why?", 8, { ITEMWISE_REASONER_KEY: "wrong" })).rejects.toMatchObject({ fault: "setup" });
  await expect(solve("word ".repeat(5000), 8)).rejects.toMatchObject({ fault: "item" });
});

test("the episodes command gets four profiles, and pays nothing the second time", async () => {
  const options = { input: JSON.stringify({ id: "q", ...question }), env: { ...llama.env, ITEMWISE_CACHE: files.path("cache") } };
  const run = () => itemwise(["episodes", "-", "--json", "--max-tokens", "24"], options);
  const first = await run();
  const traces = JSON.parse(first.stdout);
  expect(traces.map((trace: any) => trace.profile)).toEqual(["direct", "weak", "medium", "strong"]);
  for (const { sentences } of traces) expect(sentences[0]).toHaveProperty("episode");
  expect(await run()).toMatchObject({ stdout: first.stdout, stderr: expect.stringContaining("4 of 4 traces, for 0 new tokens") });
});

test("doctor reaches a real server, and finds its token counts", async () => {
  const { code, stdout } = await itemwise(["doctor", "--json", "--max-tokens", "32"], { env: llama.env });
  const [{ checks, tokens }] = JSON.parse(stdout).models;
  expect(code).toBe(0);
  expect(checks.filter(({ ok }: any) => ok).map(({ name }: any) => name)).toEqual(expect.arrayContaining(["reply", "usage"]));
  expect(tokens).toBeGreaterThan(100);
});
