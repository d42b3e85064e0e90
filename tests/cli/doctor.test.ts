import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { fakeReasoner, sendJson, type Script } from "../support/fake-reasoner.ts";

const folder = scratch();
const usage = { prompt_tokens: 40, completion_tokens: 60 };

/** It has a context of 4,096 tokens, and rates an item by the first number in it. */
const small: Script = (response, { max_tokens, messages: [{ content: prompt }] }) => {
  if (max_tokens > 4000)
    return sendJson(response, { error: "This model's maximum context length is 4096 tokens." }, 400);
  const number = /to rate:\n\D*(\d+)/.exec(prompt)?.[1];
  const content = number ? `Rating: ${number}` : "54 / 1.2 = 45, so the answer is \\boxed{C}.";
  return sendJson(response, { choices: [{ message: { content }, finish_reason: "stop" }], usage });
};

async function run(script: Script, args: string[], input?: string) {
  const { url } = await fakeReasoner(script);
  const env = { ITEMWISE_REASONER_URL: url, ITEMWISE_REASONER_MODEL: "m", ITEMWISE_CACHE: folder.path("cache") };
  return itemwise(args, { env, input });
}

test("doctor says what works and what an item costs", async () => {
  const { code, stdout } = await run(small, ["doctor"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/cut to about 4096[^]*right option[^]*20 out of 100[^]*cost 200 tokens.* 5,000 like it/);
  expect(stdout).not.toContain("change");
});

test("doctor says what to change", async () => {
  const refused = await run((response) => sendJson(response, { error: "bad key" }, 401), ["doctor", "--json"]);
  expect(refused.code).toBe(1);
  expect(JSON.parse(refused.stdout).models[0].checks).toMatchObject([
    { ok: false, change: expect.stringContaining("ITEMWISE_REASONER_KEY") },
  ]);
  const unset = await itemwise(["doctor"], { env: { ITEMWISE_REASONER_URL: "", ITEMWISE_REASONER_MODEL: "" } });
  expect(unset).toMatchObject({ code: 2, stderr: expect.stringContaining("ITEMWISE_REASONER_URL") });
});

test("predict has the reasoner rate the items that it solves", async () => {
  const items = [10, 50, 90].map((n) => JSON.stringify({ id: `q${n}`, stem: `Is ${n} even?` })).join("\n");
  const { stdout, stderr } = await run(small, ["predict", "-", "--json", "--profiles", "direct"], items);
  expect(stderr).toContain("Got 3 of 3 ratings");
  const pushes = JSON.parse(stdout).items.map(
    ({ contributions }: any) => contributions.find(({ group }: any) => group === "ratings").effect,
  );
  expect(pushes.map((push: number) => Math.sign(Math.round(100 * push)) + 0)).toEqual([-1, 0, 1]);
});
