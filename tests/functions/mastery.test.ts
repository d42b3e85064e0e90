import { expect, test } from "vitest";
import type { BankClient, NextReply, NextRequest } from "../../src/client/index.ts";
import { all, numberedItems, refitted, useServer } from "../support/server.ts";

const server = useServer();
const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 5, 9);
const iso = (ms: number) => new Date(ms).toISOString();
const TOPICS = ["ratios", "fractions", "counting"];
const items = () =>
  numberedItems(90, (n) => ({ topics: [TOPICS[n % 3]], parameters: { b: -1.5 + n / 45 }, answer: "yes" }));
const topicOf = (id: string) => TOPICS[Number(id.slice(1)) % 3];
const prerequisites = { ratios: ["fractions"], fractions: ["counting"] };
const answers = (learner: string, from: number, correct: (n: number) => boolean, count = 30) =>
  Array.from({ length: count }, (_, n) => ({
    learner,
    item: `i${3 * n}`,
    correct: correct(n),
    at: iso(from + n * 30_000),
  }));

/** Answers rightly until the course ends. */
async function study(bank: BankClient, request: NextRequest, from: number) {
  const [served, mastered]: string[][] = [[], []];
  let at = from;
  let reply: NextReply = await bank.next({ ...request, at: iso(at) });
  while (!reply.done && served.length < 200) {
    const item = reply.items[0].id;
    served.push(topicOf(item));
    reply = await bank.next({ ...request, at: iso((at += 30_000)), response: { item, answer: "yes" } });
    mastered.push(...reply.mastered!);
  }
  return { served, mastered, reply, at };
}

test("the same answers say less, and less surely, the longer ago they were", async () => {
  const bank = await server.bank({}, items());
  const ages = [0, 7, 30, 365];
  for (const days of ages) await bank.respond(answers(`u${days}`, Date.now() - days * DAY - 900_000, () => true));
  await refitted(bank);
  const views = await Promise.all(ages.map((days) => bank.learner(`u${days}`)));
  for (const [earlier, later] of views.slice(1).map((view, index) => [view, views[index]])) {
    expect(earlier.ability.mean).toBeLessThan(later.ability.mean - 0.05);
    expect(earlier.ability.sd).toBeGreaterThan(later.ability.sd);
    expect(earlier.topics[0].p_mastered).toBeLessThan(later.topics[0].p_mastered);
  }
  const then = await bank.learner("u365", { at: views[3].last_at! });
  expect(then.ability.mean).toBeCloseTo(views[0].ability.mean, 1);
  expect(then.topics.map(({ state, responses }) => [state, responses])).toEqual([
    ["mastered", 30],
    ["new", 0],
    ["new", 0],
  ]);
});

test("a course follows its prerequisites, ends, and brings a review at the time that it names", async () => {
  const bank = await server.bank({ policy: "mastery", prerequisites }, items());
  const { served, mastered, reply } = await study(bank, { learner: "u" }, START);
  expect([...new Set(served)]).toEqual(["counting", "fractions", "ratios"]);
  expect(mastered).toEqual(["counting", "fractions", "ratios"]);
  expect(reply).toMatchObject({ done: true, reason: "all_mastered", items: [] });
  await refitted(bank);

  const due = Date.parse((await bank.learner("u", { at: iso(START) })).next_review_at!);
  expect(due).toBeGreaterThan(START + DAY);
  expect(await bank.next({ learner: "u", at: iso(due - 1000) })).toMatchObject({
    done: true,
    next_review_at: iso(due),
  });
  const { topics } = await bank.learner("u", { at: iso(due) });
  const review = await study(bank, { learner: "u" }, due);
  expect(topics.find(({ topic }) => topic === review.served[0])!.state).toBe("due");
  expect(review.reply.reason).toBe("all_mastered");
  expect(review.served.length).toBeLessThan(served.length);
});

test("a topic that crosses the line between its own answers is announced, once", async () => {
  const bank = await server.bank({ policy: "mastery", mastery: { success: 0.99 } }, items());
  await bank.respond(answers("u", START, () => true, 12));
  await bank.configure({ mastery: { success: 0.7 } });
  const answer = (item: string) =>
    bank.next({ learner: "u", at: iso(START + 600_000), response: { item, correct: true } });
  expect((await answer("i1")).mastered).toContain("ratios");
  expect((await answer("i4")).mastered).not.toContain("ratios");
});

test("a learner who keeps missing stays on the first topic, and meets missed items again", async () => {
  const bank = await server.bank({ policy: "mastery", prerequisites }, items());
  const served: string[] = [];
  let reply = await bank.next({ learner: "u" });
  while (served.push(reply.items[0].id) < 40)
    reply = await bank.next({ learner: "u", response: { item: served.at(-1)!, correct: false, time_ms: 9000 } });
  expect(new Set(served.map(topicOf))).toEqual(new Set(["counting"]));
  expect(served.some((item, index) => served.slice(Math.max(0, index - 15), index).includes(item))).toBe(true);
});

test("a cycle of prerequisites, and a misspelt topic, are refused by name", async () => {
  const bank = await server.bank({ mastery: { success: 0.9 } }, items());
  expect((await bank.status()).mastery).toEqual({ success: 0.9, confidence: 0.8 });
  await expect(bank.configure({ prerequisites: { ...prerequisites, counting: ["ratios"] } })).rejects.toThrow(
    "ratios needs fractions needs counting needs ratios",
  );
  await expect(bank.next({ learner: "u", topics: ["fractoins"] })).rejects.toThrow('"fractoins"');
});

test("predict gives next's chance, stores nothing, and a call can set its own target", async () => {
  const bank = await server.bank({}, items());
  await bank.respond(answers("u", START, (n) => n % 2 === 0));
  await refitted(bank);
  const at = iso(START + DAY);
  const [easy] = (await bank.next({ learner: "u", at, target_success: 0.9 })).items;
  const [hard] = (await bank.next({ learner: "u", at, target_success: 0.2 })).items;
  expect(easy.p_correct).toBeGreaterThan(hard.p_correct! + 0.15);
  const pairs = [easy, { id: "unheard-of" }, hard].map(({ id }, index) => ({
    learner: index === 1 ? "v" : "u",
    item: id,
  }));
  expect((await bank.predict(pairs, { at })).map(({ p_correct }) => p_correct)).toEqual([
    easy.p_correct,
    expect.closeTo(0.5, 0),
    hard.p_correct,
  ]);
  expect(await bank.status()).toMatchObject({ learners: 1, items: 90 });
});

test("hints, attempt, variant and metadata are kept, and other fields are listed as ignored", async () => {
  const bank = await server.bank({}, items());
  const kept = {
    learner: "u",
    item: "i0",
    id: "r",
    correct: true,
    hints: 3,
    attempt: 2,
    variant: "v7",
    metadata: { a: [1] },
  };
  expect(await bank.respond({ ...kept, timeMs: 900 })).toMatchObject({ accepted: 1, ignored: ["timeMs"] });
  expect(await all(bank.responses())).toEqual([kept]);
  const reply = await bank.next({ learner: "u", response: { item: "i1", correct: true, hint: 1 } });
  expect(reply.ignored).toEqual(["hint"]);
  const { rejected } = await bank.respond({ ...kept, id: "s", metadata: { text: "x".repeat(4000) } });
  expect(rejected[0].detail).toContain("metadata");
});

test("a cohort's table is one call, and erasure takes a learner out of it", async () => {
  const bank = await server.bank({}, items());
  await bank.respond([
    ...answers("ann", START, () => true),
    ...answers("bo", START, () => false),
    ...answers("cy", START, () => true, 1).map((one) => ({ ...one, cohort: "7b" })),
  ]);
  for (const learner of ["ann", "bo", "absent"]) await bank.setCohorts(learner, ["7a"]);
  expect((await bank.setCohorts("bo", ["7a", "the-remedial-set"])).cohorts).toEqual(["7a", "the-remedial-set"]);
  const table = await all(bank.learners({ cohort: "7a", topics: true, at: iso(START + 3_600_000) }));
  expect(Object.fromEntries(table.map(({ learner, topics }) => [learner, topics![0].state]))).toEqual({
    ann: "mastered",
    bo: "learning",
    absent: "new",
  });
  await bank.erase("bo");
  expect(await bank.cohorts()).toEqual([
    { cohort: "7a", learners: 2 },
    { cohort: "7b", learners: 1 },
  ]);
  await expect(bank.learnerHistory("bo")).rejects.toThrow("no such learner");
});

test("a history follows the dates, whatever order they arrived in, and ends where the learner stands", async () => {
  const bank = await server.bank({}, items());
  const log = answers("u", START, (n) => n >= 5).map((one, n) => ({ ...one, at: iso(START + n * DAY) }));
  await bank.respond(log.toReversed());
  await refitted(bank);
  const { history } = await bank.learnerHistory("u");
  expect(history.map(({ at }) => at)).toEqual(log.map(({ at }) => at));
  expect(history[4].topics[0].p_mastered).toBeLessThan(0.05);
  const now = await bank.learner("u", { at: log[29].at });
  expect(Math.abs(history[29].topics[0].p_correct - now.topics[0].p_correct)).toBeLessThan(0.05);
});

test("in practice a token reads its own learner, has its answers dated, and tries again until it is right", async () => {
  const bank = await server.bank({}, items());
  const own = server.client((await bank.token({ learner: "u" })).token).bank(bank.name);
  expect((await own.learner("u")).topics.map(({ state }) => state)).toEqual(["new", "new", "new"]);
  await expect(own.learner("v")).rejects.toMatchObject({ status: 403 });
  await expect(own.next({ at: iso(START) })).rejects.toMatchObject({ status: 403 });
  await expect(own.next({ target_success: 0.9 })).rejects.toMatchObject({ status: 403 });
  const item = (await own.next()).items[0].id;
  expect((await own.respond({ item, answer: "no" })).accepted).toBe(1);
  expect((await own.next({ response: { item, answer: "yes", attempt: 2, hints: 1 } })).response!.score).toBe(1);
  expect((await own.respond({ item, answer: "yes" })).accepted).toBe(0);
  for (const { at } of await all(bank.responses())) expect(Date.now() - Date.parse(at!)).toBeLessThan(60_000);

  await bank.configure({ mode: "assessment" });
  await expect(own.learner("u")).rejects.toMatchObject({ status: 403 });
});

test("hints lower what right answers say, also after a refit, and a merge brings topics and cohorts along", async () => {
  const bank = await server.bank({}, items());
  await bank.respond([
    ...answers("alone", START, () => true),
    ...answers("led", START, () => true).map((one) => ({ ...one, hints: 2 })),
  ]);
  await bank.setCohorts("led", ["7a"]);
  await refitted(bank);
  const [alone, led] = await Promise.all(["alone", "led"].map((id) => bank.learner(id, { at: iso(START) })));
  expect([alone, led].map(({ topics }) => topics[0].state)).toEqual(["mastered", "learning"]);
  await bank.merge("renamed", "led");
  await refitted(bank);
  expect(await bank.learner("renamed", { at: iso(START) })).toMatchObject({
    cohorts: ["7a"],
    last_at: led.last_at,
    topics: [{ state: "learning", responses: 30, last_at: led.last_at }, {}, {}],
  });
});

test("an item of a family starts where its measured variants are", async () => {
  const bank = await server.bank(
    {},
    numberedItems(10, (n) => ({ family: n < 5 ? "easy" : "hard" })),
  );
  const log = Array.from({ length: 400 }, (_, n) => ({
    learner: `u${n % 40}`,
    item: `i${Math.floor(n / 40)}`,
    correct: n < 200 === n % 7 > 0,
  }));
  await bank.respond(log);
  await refitted(bank);
  await bank.submit([{ id: "new", family: "hard" }, { id: "loner" }]);
  const [variant, loner] = await Promise.all(["new", "loner"].map((id) => bank.item(id)));
  expect(variant.family).toBe("hard");
  expect(variant.difficulty.mean).toBeGreaterThan(loner.difficulty.mean + 0.7);
  expect(variant.difficulty.sd).toBeLessThan(loner.difficulty.sd);
});
