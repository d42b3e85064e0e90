import { randomLcg } from "d3-random";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { explanationSchema } from "../../src/coldstart/views.ts";
import { itemViewSchema } from "../../src/api/items.ts";
import { delta, fakeReasoner, sendEvents, sendJson, type Script } from "../support/fake-reasoner.ts";
import { PATIENCE, receiver, scored } from "../support/receiver.ts";
import { all, numberedItems, Server, settled, useServer } from "../support/server.ts";
import { EPISODES_WANTED, STEM, THOUGHT, TRACE } from "../support/worked-trace.ts";

const plain = useServer();
const options = [
  { key: "A", text: "60" },
  { key: "B", text: "540" },
];
const question = { id: "q", stem: STEM, options, answer: "A" };

/** A reply that costs 100 tokens. */
const chooses =
  (option: string): Script =>
  (response) =>
    sendEvents(
      response,
      delta({ reasoning_content: THOUGHT }),
      delta({ content: `The answer is \\boxed{${option}}.` }, "stop"),
      { choices: [], usage: { prompt_tokens: 40, completion_tokens: 60 } },
      "[DONE]",
    ).end();

/** A server with a reasoner that follows `endpoint.script`. */
async function withReasoner(variables: Record<string, string>, atEnd: (close: () => any) => void = onTestFinished) {
  const endpoint = { script: chooses("A") };
  const { url, requests } = await fakeReasoner((...call) => endpoint.script(...call), atEnd);
  const server = new Server({ ITEMWISE_REASONER_URL: url, ITEMWISE_REASONER_MODEL: "solver", ...variables });
  atEnd(() => server.remove());
  return { server: await server.start(), endpoint, requests };
}

const shared = await withReasoner({ ITEMWISE_REASONER_RATINGS: "off" }, afterAll);
/** Starting a server and its models takes seconds, so tests share one. Each must leave no request to come. */
function sharedServer() {
  shared.endpoint.script = chooses("A");
  shared.requests.length = 0;
  return shared;
}

test("on day one an item is scored from its traces or its label, and with neither it says what would help", async () => {
  const long = TRACE.replace(THOUGHT, `${THOUGHT} `.repeat(150));
  const bank = await plain.bank({}, [
    { id: "bare" },
    { ...question, id: "text" },
    { ...question, id: "short", traces: [{ text: TRACE }] },
    { ...question, id: "long", traces: [{ text: long }] },
    { id: "easy", label: "easy" },
    { id: "missed", facility: 0.1 },
  ]);
  await scored(bank);
  const [bare, text, short, lengthy, easy, missed] = (await all(bank.items())).map((item) =>
    itemViewSchema.parse(item),
  );
  for (const item of [bare, text])
    expect(item).toMatchObject({ level: null, prior: { source: "default", validated: false } });
  expect(bare.scoring).toMatchObject({ state: "skipped", help: [expect.stringMatching(/stem/)] });
  expect(text.scoring.state).toBe("scored");
  expect(text.scoring.help.join()).toMatch(/ITEMWISE_REASONER_URL.*MiniLM/);
  expect(short).toMatchObject({
    prior: { source: "predictor", validated: false },
    scoring: { from: ["starter"], traces: 1 },
  });
  expect(lengthy.prior.mean).toBeGreaterThan(short.prior.mean + 0.3);
  expect(short.prior.sd).toBeGreaterThan(0.9 * text.prior.sd);
  expect([easy.level, missed.level]).toEqual(["easy", "hard"]);
  expect(await bank.scoring()).toMatchObject({
    jobs: { scored: 5 },
    tokens: { total: 0 },
    inference: { models: [], embeddings: false },
  });
});

test("a new prior replaces the old one and leaves the evidence alone", async () => {
  const bank = await plain.bank({}, [{ id: "early", label: "hard" }, { id: "late" }]);
  await scored(bank);
  const answers = (item: string) => [1, 1, 0, 1].map((score, n) => ({ learner: `${item}${n}`, item, score }));
  await bank.respond([...answers("early"), ...answers("late")]);
  await settled(bank);
  const before = await bank.item("late");
  await bank.change("late", { label: "hard" });
  await scored(bank);
  const [early, late] = await all(bank.items());
  expect(late.responses).toBe(4);
  expect(late.difficulty.mean).toBeGreaterThan(before.difficulty.mean + 0.3);
  expect(Math.abs(late.difficulty.mean - early.difficulty.mean)).toBeLessThan(0.25);
  await bank.change("late", { label: null });
  await scored(bank);
  expect((await bank.item("late")).difficulty.mean).toBeCloseTo(before.difficulty.mean, 6);
});

test("an explanation labels the sentences, and its contributions add up to the prior", async () => {
  const bank = await plain.bank({}, [{ ...question, label: "hard", traces: [{ text: TRACE, model: "m" }] }]);
  await scored(bank);
  const { baseline, contributions, prior, traces, episodes } = explanationSchema.parse(await bank.explanation("q"));
  expect(prior).toEqual({ mean: (await bank.item("q")).prior.mean, sd: expect.any(Number) });
  expect(contributions.reduce((sum, { effect }) => sum + effect, baseline)).toBeCloseTo(prior.mean, 3);
  expect(contributions[0]).toMatchObject({ group: "label" });
  expect(contributions.find(({ group }) => group === "length")!.effect).toBeLessThan(0);
  expect(traces[0].sentences.map(({ episode }) => episode)).toEqual(EPISODES_WANTED);
  expect(traces[0].trajectory).toHaveLength(EPISODES_WANTED.length);
  expect(Object.values(episodes!).reduce((sum, share) => sum + share)).toBeCloseTo(1, 5);
  await expect(bank.explanation("none")).rejects.toMatchObject({ status: 404 });
});

test("an item that leans on a picture is flagged, and its prior is wider", async () => {
  const bank = await plain.bank();
  const hook = await receiver(bank, ["item.flagged"]);
  const traces = [{ text: TRACE }];
  await bank.submit([
    { ...question, traces },
    { ...question, id: "p", traces, stem: `Look at the diagram below. ${STEM}` },
  ]);
  const { data } = await hook.event("item.flagged", "p");
  expect(data.flags).toMatchObject([{ kind: "picture" }]);
  expect(data.prior.sd).toBeGreaterThan((await bank.item("q")).prior.sd);
});

test("tokens go only where they help, and no trace is paid for twice", async () => {
  const { server, endpoint, requests } = sharedServer();
  const bank = await server.bank({ mode: "assessment" });
  const hook = await receiver(bank);
  await bank.respond(Array.from({ length: 300 }, (_, n) => ({ learner: `u${n}`, item: "known", score: n % 2 })));
  await settled(bank);
  await bank.submit([
    { ...question, label: "hard", metadata: { note: "private" } },
    { ...question, id: "known" },
    { ...question, id: "supplied", traces: [{ text: TRACE }] },
    { ...question, id: "fixed", parameters: { b: 1 } },
  ]);
  expect((await hook.event("item.scored", "q")).data.scoring).toMatchObject({
    tokens: 100,
    traces: 1,
    state: "scored",
  });
  await scored(bank);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests[0].body)).not.toMatch(/hard|private/);
  expect((await bank.item("q")).traces).toMatchObject([{ model: "solver", profile: "direct" }]);

  await bank.submit([question, { id: "q", topics: ["speed"] }]);
  expect(await bank.rescore("all")).toBe(4);
  await scored(bank);
  expect(requests).toHaveLength(1);
  await bank.change("q", { stem: `${STEM} Show your work.` });
  await scored(bank);
  expect(await bank.scoring()).toMatchObject({ tokens: { today: 200, total: 200 } });

  // A solver that disagrees with the key gets a second opinion, and correcting the key asks for nothing.
  endpoint.script = chooses("B");
  await bank.submit({ ...question, id: "wrong" });
  expect((await hook.event("item.flagged", "wrong")).data.flags).toMatchObject([{ kind: "mis_keyed", option: "B" }]);
  await bank.change("wrong", { answer: "B" });
  await scored(bank);
  expect(await bank.item("wrong")).toMatchObject({ flags: [], scoring: { tokens: 200, traces: 2 } });
  expect(server.log).not.toMatch(/error|exception/i);
});

test("a day's budget is never passed, and raising it lets the waiting jobs go on", async () => {
  const { server, requests } = sharedServer();
  const bank = await server.bank({ daily_tokens: 1000 });
  const hook = await receiver(bank);
  await bank.submit(numberedItems(6, (n) => ({ ...question, id: `i${n}`, stem: `${STEM} (${n})` })));
  await scored(bank);
  const { jobs, tokens } = await bank.scoring();
  expect(tokens.today).toBe(100 * requests.length);
  expect(jobs).toMatchObject({ scored: 4, waiting: 2 });
  expect(requests[0].body.max_tokens).toBe(500);
  expect((await hook.event("item.scored", "i5")).data.scoring.detail).toMatch(/daily_tokens/);
  await bank.configure({ daily_tokens: 100_000 });
  await expect.poll(async () => (await bank.scoring()).jobs.scored, PATIENCE).toBe(6);
});

test("a busy endpoint is waited for, a refusal fails the job with its cause, and the item is served meanwhile", async () => {
  const { server, endpoint, requests } = sharedServer();
  const bank = await server.bank();
  const hook = await receiver(bank);
  const times: number[] = [];
  endpoint.script = (response, body, count) => {
    times.push(Date.now());
    return count === 1 ? sendJson(response, {}, 503, { "retry-after": "2" }) : chooses("A")(response, body, count);
  };
  await bank.submit(question);
  await expect
    .poll(async () => (await bank.item("q")).scoring, PATIENCE)
    .toMatchObject({ state: "waiting", detail: expect.stringContaining("503") });
  expect((await bank.next({ learner: "u" })).items).toMatchObject([{ id: "q" }]);
  await hook.event("item.scored", "q");
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);

  endpoint.script = (response) => sendJson(response, { error: { message: "bad key" } }, 401);
  await bank.submit({ ...question, id: "second" });
  expect((await hook.event("item.failed", "second")).data.scoring).toMatchObject({
    state: "failed",
    detail: expect.stringContaining("401"),
  });
  endpoint.script = chooses("A");
  expect(await bank.rescore()).toBe(1);
  await hook.event("item.scored", "second");
  expect(requests).toHaveLength(4);
});

test("a job that is killed in the middle goes on by itself, and keeps its finished traces", async () => {
  const { server, endpoint, requests } = sharedServer();
  const bank = await server.bank();
  const hook = await receiver(bank);
  endpoint.script = (...call) => call[2] !== 2 && chooses("B")(...call);
  await bank.submit(question);
  await expect.poll(() => requests.length, PATIENCE).toBe(2);
  await server.stop("SIGKILL");
  await server.start();
  expect((await hook.event("item.scored", "q")).data.scoring).toMatchObject({ traces: 2, tokens: 200 });
  expect(requests).toHaveLength(3);

  // Deleting the bank stops its jobs: another bank's job, which failed later, is the next to be tried again.
  endpoint.script = (response) => sendJson(response, {}, 503);
  await bank.submit({ ...question, id: "last" });
  await expect.poll(() => requests.length, PATIENCE).toBeGreaterThan(3);
  await bank.delete();
  const other = await server.bank({}, [{ id: "other", stem: "Why?" }]);
  const others = () => requests.filter(({ body }) => body.messages[0].content.endsWith("Why?"));
  await expect.poll(() => others().length, PATIENCE).toBeGreaterThan(1);
  expect(requests.slice(requests.indexOf(others()[0]))).toEqual(others());
  await other.delete();
});

test("the reasoner rates items too, beside measured ones once there are some, and the starter uses its ratings", async () => {
  const { server, endpoint, requests } = await withReasoner({});
  const prompts = () => requests.map(({ body }): string => body.messages[0].content);
  endpoint.script = (response, body, count) => {
    const value = /to rate:\n.*?(\d+)/.exec(body.messages[0].content)?.[1];
    const content = value === "0" ? "I cannot say." : `Rating: ${value}`;
    return value ? sendJson(response, { choices: [{ message: { content } }] }) : chooses("A")(response, body, count);
  };
  const bank = await server.bank({ mode: "assessment" });
  const items = numberedItems(14, (n) => ({ ...question, id: `i${n}`, stem: `Part ${5 * n}. ${STEM}` }));
  await bank.submit(items);
  const gap = async () => (await bank.item("i13")).prior.mean - (await bank.item("i1")).prior.mean;
  await scored(bank);
  await expect.poll(gap, PATIENCE).toBeGreaterThan(0.4);
  expect((await bank.item("i3")).ratings).toEqual([{ by: "solver", value: 15 }]);
  expect((await bank.explanation("i13")).contributions.map(({ group }) => group)).toContain("ratings");
  // A reply with no rating in it is not asked for again.
  expect(await bank.item("i0")).toMatchObject({ scoring: { state: "scored", traces: 1 } });
  expect(prompts().filter((prompt) => prompt.includes("to rate:"))).toHaveLength(14);

  const random = randomLcg(0.5);
  const answers = items.flatMap(({ id }) =>
    Array.from({ length: 100 }, (_, n) => ({ learner: `u${n}`, item: id, correct: random() < 0.3 + n / 200 })),
  );
  await bank.respond(answers);
  await settled(bank);
  const guided = async (n: number) => {
    await bank.submit({ ...question, id: `new${n}`, stem: `Part 99. ${STEM}` });
    await scored(bank);
    return (await bank.item(`new${n}`)).ratings?.map(({ by }) => by);
  };
  let tries = 0;
  await expect.poll(() => guided(tries++), PATIENCE).toContain("solver (guided)");
  expect(
    prompts()
      .find((prompt) => prompt.includes("got wrong"))!
      .match(/of them got wrong/g),
  ).toHaveLength(4);
});

test("the server's limit and timeout can be set, and a silent model is charged what was set aside", async () => {
  const variables = {
    ITEMWISE_REASONER_MAX_TOKENS: "700",
    ITEMWISE_REASONER_TIMEOUT: "1",
    ITEMWISE_MAX_DAILY_TOKENS: "50000",
  };
  const { server, endpoint, requests } = await withReasoner(variables);
  // Only the first request meets silence. It is tried again, and charged for all the same.
  endpoint.script = (...call) => call[2] > 1 && sendJson(call[0], { error: { message: "bad key" } }, 401);
  const bank = await server.bank();
  const hook = await receiver(bank);
  await bank.submit(question);
  const { scoring } = (await hook.event("item.failed", "q")).data;
  expect(new Set(requests.map(({ body }) => body.max_tokens))).toEqual(new Set([700]));
  expect(scoring.tokens).toBeGreaterThan(700);
  // The operator's ceiling also holds for the default budget, which is larger.
  expect((await bank.scoring()).tokens).toMatchObject({ today: scoring.tokens, daily_budget: 50_000 });
  await expect(bank.configure({ daily_tokens: 50_001 })).rejects.toThrow(/at most 50000/);
});

test("daily_tokens has a ceiling even where the operator has set none", async () => {
  await expect(plain.bank({ daily_tokens: 9e15 })).rejects.toThrow(/ITEMWISE_MAX_DAILY_TOKENS/);
});
