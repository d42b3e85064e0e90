import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { parseTrace } from "../../src/coldstart/traces/parse-trace.ts";
import { PROFILES, type Question, type Solver } from "../../src/coldstart/traces/prompts.ts";
import { configuredReasoner } from "../../src/inference/reasoner/configuration.ts";
import { openAiEndpoint } from "../../src/inference/reasoner/endpoint.ts";
import { Reasoner, type CachedTrace, type ReasonerSettings } from "../../src/inference/reasoner/reasoner.ts";
import { askAll } from "../../src/inference/reasoner/ask-all.ts";
import { TokenBudget } from "../../src/inference/reasoner/token-budget.ts";
import { delta, fakeReasoner, sendEvents, sendJson, solves, type Script } from "../support/fake-reasoner.ts";

const question = { stem: "What is 2 + 2?" };
const questions = (count: number) => Array.from({ length: count }, (_, index) => ({ stem: `What is ${index} + 2?` }));
const solver = { model: "m", profile: "direct" } as const;
const START = Date.UTC(2027, 0, 1);

async function solveAll(reasoner: Reasoner, items: Question[], solvers: Solver[], concurrency: number) {
  const solve = async (item: Question, asked: Solver) => (await reasoner.solve(item, asked)).trace;
  const { answers, ...rest } = await askAll(solve, items, solvers, concurrency);
  return { traces: answers, ...rest };
}

async function setUp(script?: Script, settings: Partial<ReasonerSettings> = {}) {
  const { url, requests } = await fakeReasoner(script);
  const kept = new Map<string, CachedTrace>();
  const waits: number[] = [];
  const all: ReasonerSettings = {
    endpoint: openAiEndpoint({ url, key: "sk-secret" }),
    cache: { get: async (key) => kept.get(key), put: async (key, entry) => void kept.set(key, entry) },
    clock: { now: () => waits.reduce((now, wait) => now + wait, START), sleep: async (ms) => void waits.push(ms) },
    random: () => 1,
    ...settings,
  };
  const again = (changes: Partial<ReasonerSettings> = {}) => new Reasoner({ ...all, ...changes });
  return { reasoner: again(), again, requests, waits, kept };
}

const whole =
  (message: object, finish = "stop"): Script =>
  (response) =>
    sendJson(response, { choices: [{ message, finish_reason: finish }] });
const failing =
  (times: number, script: Script): Script =>
  (response, body, count) =>
    (count <= times ? script : solves)(response, body, count);

describe("requests", () => {
  test("the solver sees the question, in each profile, and never the key or the label", async () => {
    const { reasoner, requests } = await setUp();
    const seen = { passage: "Ann has two.", stem: "How many?", options: [{ key: "A", text: "two" }] };
    const item = {
      ...seen,
      id: "HIDDEN",
      answer: "HIDDEN",
      label: "hard",
      topics: ["HIDDEN"],
      metadata: { a: "HIDDEN" },
    };
    const { traces } = await solveAll(
      reasoner,
      [item],
      PROFILES.map((profile) => ({ model: "m", profile })),
      2,
    );
    expect(traces[0].map((trace) => trace.profile)).toEqual(PROFILES);
    expect(new Set(requests.map(({ body }) => body.messages[0].content)).size).toBe(4);
    for (const { body, path, headers } of requests) {
      expect(body.messages[0].content).toContain("Ann has two.\n\nHow many?\n\n(A) two");
      expect([path, headers.authorization]).toEqual(["/v1/chat/completions", "Bearer sk-secret"]);
    }
    await reasoner.solve(seen, solver);
    expect(requests).toHaveLength(4);
    expect(JSON.stringify(requests)).not.toContain("HIDDEN");
  });

  test("a server that refuses max_tokens is sent max_completion_tokens", async () => {
    const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    const { reasoner, requests } = await setUp(
      failing(1, (response) => sendJson(response, { error: { message } }, 400)),
    );
    await solveAll(reasoner, questions(2), [solver], 1);
    expect(requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 8192, 8192]);
  });

  test("no more than the concurrency are under way", async () => {
    let [open, most] = [0, 0];
    const { reasoner } = await setUp(async (response, body, count) => {
      most = Math.max(most, ++open);
      while (most < 3) await sleep(5);
      await sleep(5);
      open--;
      solves(response, body, count);
    });
    expect((await solveAll(reasoner, questions(12), [solver], 3)).traces.flat()).toHaveLength(12);
    expect(most).toBe(3);
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await fakeReasoner();
    const { reasoner } = await setUp((response) => sendJson(response, {}, 307, { location: elsewhere.url }));
    await expect(reasoner.solve(question, solver)).rejects.toMatchObject({ fault: "setup" });
    expect(elsewhere.requests).toEqual([]);
  });
});

describe("replies", () => {
  const [think, answer] = ["Let me add them. 2 + 2 = 4.", "The answer is \\boxed{4}."];
  const output = [
    { type: "reasoning", content: [{ type: "reasoning_text", text: think }] },
    { type: "message", content: [{ type: "output_text", text: answer }] },
  ];

  test.each<[string, Script]>([
    ["a stream", solves],
    ["inline tags", whole({ content: `<think>${think}</think>${answer}` })],
    ["a lone closing tag", whole({ content: `${think}</think>${answer}`, reasoning_content: null })],
    ["reasoning_content", whole({ content: answer, reasoning_content: think })],
    ["reasoning", whole({ content: answer, reasoning: think })],
    ["both spellings", whole({ content: answer, reasoning: think, reasoning_content: think })],
    ["Responses items", (response) => sendJson(response, { status: "completed", output })],
  ])("%s gives the same thinking and solution", async (_, script) => {
    const { trace } = await (await setUp(script)).reasoner.solve(question, solver);
    expect(parseTrace(trace)).toEqual({ think, answer, truncated: false });
  });

  test.each([{ content: null, reasoning_content: think }, { content: null }, { content: think }])(
    "%j at the token limit is marked as truncated, with its length",
    async (message) => {
      const { trace } = await (
        await setUp(whole(message, "length"), { maxTokens: 500 })
      ).reasoner.solve(question, solver);
      expect(trace).toMatchObject({ truncated: true, tokens: 500 });
      expect(parseTrace(trace).answer).toBe("");
    },
  );

  test.each<[string, Script]>([
    ["streamed", (response) => sendEvents(response, ...Array(984).fill(delta({ content: "x".repeat(1000) })))],
    ["whole", whole({ content: "x".repeat(984_000) })],
  ])("a %s reply that ignores its limit is cut off, and all that was read is charged", async (form, script) => {
    const { trace, tokens } = await (await setUp(script, { maxTokens: 1000 })).reasoner.solve(question, solver);
    expect([trace.text.length, trace.truncated]).toEqual([8000, true]);
    expect(tokens).toBeGreaterThan((form === "whole" ? 984_000 : 8000) / 3);
  });

  test("numbers and booleans in a stream are text", async () => {
    const pieces = [{ reasoning_content: 0 }, { content: 6 }, { content: " is " }, { content: false }];
    const { reasoner } = await setUp((response) =>
      sendEvents(response, ...pieces.map((one) => delta(one)), "[DONE]").end(),
    );
    expect((await reasoner.solve(question, solver)).trace).toMatchObject({ reasoning: "0", text: "6 is false" });
  });

  test.each([
    ["About a third would slip.\n\n**Rating:** 35", 35],
    ["<think>Rating: 90? No.</think>Rating: 12.5", 12.5],
    ["The rating is \\boxed{70}.", 70],
    ["40", 40],
    ["The answer is \\boxed{4}.", undefined],
    ["Rating: 400", undefined],
  ])("the rating in %j is %s", async (content, value) => {
    expect(await (await setUp(whole({ content }))).reasoner.rate(question, "m")).toMatchObject({ value });
  });

  test("Workers AI's stream is read, and its count shows a cut", async () => {
    const events = [
      { response: "It is " },
      { response: 4 },
      { response: "", usage: { prompt_tokens: 9, completion_tokens: 2 } },
    ];
    const body = [...events.map((event) => JSON.stringify(event)), "[DONE]"]
      .map((data) => `data: ${data}\n\n`)
      .join("");
    const ai = { run: async () => new Response(body, { headers: { "content-type": "text/event-stream" } }) };
    const { endpoint } = configuredReasoner({ ITEMWISE_REASONER_MODEL: "m" }, ai)!;
    const trace = { ...solver, text: "It is 4", tokens: 2 };
    expect(await new Reasoner({ endpoint }).solve(question, solver)).toEqual({ trace, tokens: 11 });
    expect((await new Reasoner({ endpoint, maxTokens: 2 }).solve(question, solver)).trace.truncated).toBe(true);
  });
});

describe("faults", () => {
  test("503 backs off, doubling", async () => {
    const { reasoner, waits } = await setUp(failing(3, (response) => sendJson(response, {}, 503)));
    expect((await reasoner.solve(question, solver)).tokens).toBe(100);
    expect(waits).toEqual([1000, 2000, 4000]);
  });

  test.each(["30", new Date(START + 30_000).toUTCString()])("429 with Retry-After: %s is honoured", async (header) => {
    const { reasoner, waits } = await setUp(
      failing(1, (response) => sendJson(response, {}, 429, { "retry-after": header })),
    );
    await reasoner.solve(question, solver);
    expect(waits).toEqual([30_000]);
  });

  test("a wait of a day is reported, not sat out", async () => {
    const { reasoner, waits } = await setUp((response) => sendJson(response, {}, 429, { "retry-after": "86400" }));
    await expect(reasoner.solve(question, solver)).rejects.toMatchObject({ fault: "busy", retryAfterMs: 86_400_000 });
    expect(waits).toEqual([]);
  });

  test.each<[string, Script]>([
    ["ends its stream early", (response) => sendEvents(response, delta({ content: "Half" })).end()],
    ...["insufficient_system_resource", "aborted"].map((finish): [string, Script] => [
      `stops for ${finish}`,
      (response) => sendEvents(response, delta({ content: "Half" }, finish), "[DONE]").end(),
    ]),
    ["drops the connection", (response) => response.destroy()],
    [
      "streams an error",
      (response) => sendEvents(response, delta({ content: "Half" }), { error: "overloaded" }, "[DONE]").end(),
    ],
  ])("an endpoint that %s is asked again, and the fragment is not kept", async (_, script) => {
    const { reasoner, waits } = await setUp(failing(1, script));
    expect((await reasoner.solve(question, solver)).trace.text).toBe("The answer is \\boxed{4}.");
    expect(waits[0]).toBe(1000);
  });

  test.each<[string, number, number, string]>([
    [
      "a context of 8k",
      400,
      8192,
      "This model's maximum context length is 8192 tokens. However, you requested 8230 tokens.",
    ],
    ["a free tier", 413, 6000, "Request too large for model m on tokens per minute (TPM): Limit 6000, Requested 8230."],
    ["a limit that it does not state", 400, 3000, "max_tokens is too large."],
  ])("an endpoint with %s is sent requests that fit, and refuses only at first", async (_, status, limit, message) => {
    const script: Script = (response, body, count) =>
      body.max_tokens + 38 > limit ? sendJson(response, { error: { message } }, status) : solves(response, body, count);
    const { reasoner, requests } = await setUp(script);
    expect((await solveAll(reasoner, questions(5), [solver], 1)).traces.flat()).toHaveLength(5);
    expect(requests.length).toBeLessThanOrEqual(5 + 2);
    expect(requests.at(-1)!.body.max_tokens).toBeGreaterThan(limit / 2);
  });

  test.each<[string, Script]>([
    [
      "a 403 for a flagged input",
      (response) =>
        sendJson(
          response,
          { error: { code: 403, message: 'm requires moderation. Your input was flagged for "violence"' } },
          403,
        ),
    ],
    [
      "a 400 inside a 200 stream",
      (response) =>
        sendEvents(response, { error: { message: "Bad input", type: "BadRequestError", code: 400 } }, "[DONE]").end(),
    ],
  ])("%s skips that item alone", async (_, script) => {
    const { reasoner, requests } = await setUp(failing(1, script));
    expect(await solveAll(reasoner, questions(3), [solver], 1)).toMatchObject({
      refused: [{ question: 0 }],
      stopped: undefined,
    });
    expect(requests).toHaveLength(3);
  });

  test("a wrong key stops the run at once, and is not repeated in the message", async () => {
    const { reasoner, requests } = await setUp((response) => sendJson(response, { error: "bad key sk-secret" }, 401));
    const { stopped } = await solveAll(reasoner, questions(10), [solver], 1);
    expect(stopped).toMatchObject({ fault: "setup", message: 'The reasoner answered 401 {"error":"bad key [key]"}' });
    expect(requests).toHaveLength(1);
  });

  test("one refused item does not stop the others, but a model that refuses all does", async () => {
    const refuse: Script = (response) => sendJson(response, { error: "too long" }, 400);
    const one = await solveAll((await setUp(failing(1, refuse))).reasoner, questions(3), [solver], 1);
    expect(one.traces.map((traces) => traces.length)).toEqual([0, 1, 1]);
    expect(one).toMatchObject({ refused: [{ question: 0 }], stopped: undefined });
    const { reasoner, requests } = await setUp(refuse);
    expect((await solveAll(reasoner, questions(100), [solver], 1)).stopped).toMatchObject({ fault: "item" });
    expect(requests).toHaveLength(20);
  });
});

describe("cost", () => {
  test("a run that the endpoint broke off resumes, and pays for nothing twice", async () => {
    let down = true;
    const script: Script = (response, body, count) =>
      down && count > 3 ? sendJson(response, {}, 503) : solves(response, body, count);
    const { reasoner, again } = await setUp(script);
    const first = await solveAll(reasoner, questions(5), [solver], 1);
    expect([first.traces.flat().length, first.stopped]).toMatchObject([3, { fault: "busy" }]);
    down = false;
    const budget = new TokenBudget();
    expect((await solveAll(again({ budget }), questions(5), [solver], 2)).traces.flat()).toHaveLength(5);
    expect(budget.spent).toBe(200);
  });

  test("two items with one text share a request, and two models do not", async () => {
    const { reasoner, requests } = await setUp();
    const { traces } = await solveAll(reasoner, [question, question], [solver, { ...solver, model: "n" }], 4);
    expect(traces.flat().map((trace) => trace.model)).toEqual(["m", "n", "m", "n"]);
    expect(requests).toHaveLength(2);
  });

  test("a higher limit asks again only for a trace that was cut off", async () => {
    const { reasoner, again, requests } = await setUp(failing(1, whole({ content: "Hmm" }, "length")), {
      maxTokens: 100,
    });
    for (const asker of [reasoner, reasoner, again({ maxTokens: 200 }), again({ maxTokens: 300 })])
      await asker.solve(question, solver);
    expect(requests.map(({ body }) => body.max_tokens)).toEqual([100, 200]);
  });

  test("the budget is never passed, however many run at once", async () => {
    const budget = new TokenBudget(1000);
    const { reasoner, requests } = await setUp(solves, { budget, maxTokens: 60 });
    const { stopped, traces } = await solveAll(reasoner, questions(50), [solver], 16);
    expect(stopped).toMatchObject({ fault: "budget" });
    // Each costs 100, and starts only while 60, its prompt and the template's allowance of 100 are left.
    expect([traces.flat().length, requests.length, budget.spent]).toEqual([9, 9, 900]);
  });
});

describe("configuration", () => {
  const model = { ITEMWISE_REASONER_MODEL: "a, b,a" };

  test("nothing is contacted unless it is set", () => {
    expect(configuredReasoner({ ITEMWISE_REASONER_URL: "" })).toBeUndefined();
  });

  test.each(["/v1", "/v1/", "", "/v1/chat/completions"])(
    "an address ending in %j reaches the same route",
    async (ending) => {
      const { url, requests } = await fakeReasoner();
      const variables = {
        ...model,
        ITEMWISE_REASONER_URL: url.replace("/v1", ending),
        ITEMWISE_REASONER_FIELDS: '{"top_p": 0.9}',
      };
      const { endpoint, models } = configuredReasoner(variables)!;
      await new Reasoner({ endpoint }).solve(question, solver);
      expect(models).toEqual(["a", "b"]);
      expect(requests).toMatchObject([{ path: "/v1/chat/completions", body: { top_p: 0.9 } }]);
    },
  );

  test.each([
    [{ ITEMWISE_REASONER_URL: "http://localhost/v1" }, "ITEMWISE_REASONER_MODEL must name"],
    [model, "ITEMWISE_REASONER_URL must be"],
    [{ ...model, ITEMWISE_REASONER_URL: "localhost:8000" }, "ITEMWISE_REASONER_URL must be"],
    [{ ...model, ITEMWISE_REASONER_URL: "http://me:password@localhost/v1" }, "A key goes in"],
    [
      { ...model, ITEMWISE_REASONER_URL: "http://localhost/v1", ITEMWISE_REASONER_KEY: "Bearer k" },
      "Give the key alone",
    ],
    [{ ...model, ITEMWISE_REASONER_URL: "http://localhost/v1", ITEMWISE_REASONER_FIELDS: "[1]" }, "a JSON object"],
    [{ ...model, ITEMWISE_REASONER_URL: "http://localhost/v1", ITEMWISE_REASONER_TIMEOUT: "2m" }, "a whole number"],
  ])("%j is refused with the fix", (variables, message) => {
    expect(() => configuredReasoner(variables)).toThrow(message);
  });
});
