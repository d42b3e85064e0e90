import { beforeAll, expect, test } from "vitest";
import type { BankClient, LearnerResponse, SearchQuery } from "../../src/client/index.ts";
import { answeredBank } from "../support/answered-bank.ts";
import { all, numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
let bank: BankClient;
let responses: LearnerResponse[];
beforeAll(async () => {
  ({ bank, responses } = await answeredBank(server));
});

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const found = async (where: BankClient, query: Partial<SearchQuery>) =>
  (await where.search(query)).items.map(({ id }) => id);

test("the page is served with no key, under a strict policy, and its files may be kept for good", async () => {
  const page = await fetch(server.url);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'(?!.*unsafe)/);
  const files = (await page.text()).match(/assets\/[^"]+/g)!;
  expect(files).toHaveLength(3);
  for (const file of files)
    expect((await fetch(`${server.url}/${file}`)).headers.get("cache-control")).toContain("immutable");
  expect((await server.call("GET", "/assets/other.js")).status).toBe(404);
});

test("a history runs from the prior to the bank's own estimate, and accounts for every response", async () => {
  const [item, { progress, beliefs, success, times }] = [await bank.item("q12"), await bank.history("q12")];
  const right = responses.filter(({ item, answer }) => item === "q12" && answer === "A").length;
  expect(progress).toBe(1);
  expect(beliefs[0]).toEqual({
    responses: 0,
    mean: expect.closeTo(item.prior.mean),
    sd: expect.closeTo(item.prior.sd),
  });
  expect(beliefs.at(-1)!.responses).toBe(150);
  expect(Math.abs(beliefs.at(-1)!.mean - item.difficulty.mean)).toBeLessThan(item.difficulty.sd / 2);
  expect(times.map((bin) => [bin.right, bin.wrong])).toEqual([
    [right, 0],
    [0, 150 - right],
  ]);
  expect(times[0].from_ms <= 10_000 && times[0].to_ms > 10_000).toBe(true);
  expect(sum(success.map((group) => group.responses * group.observed))).toBeCloseTo(right, -0.5);
  expect(Math.abs(sum(success.map((group) => group.responses * group.expected)) - right)).toBeLessThan(8);
  expect(success.at(-1)!.observed).toBeGreaterThan(success[0].observed + 0.3);
});

test("a history takes in later responses, and starts again when the key is corrected", async () => {
  const { bank: own, responses: given } = await answeredBank(server, { learners: 30 });
  const rights = async () => sum((await own.history("q5")).times.map(({ right }) => right));
  const chose = (key: string) => given.filter(({ item, answer }) => item === "q5" && answer === key).length;
  expect(await rights()).toBe(chose("B"));
  await own.respond({ id: "1", learner: "late", item: "q5", answer: "B", time_ms: 9000 });
  await settled(own);
  expect(await rights()).toBe(chose("B") + 1);
  await own.change("q5", { answer: "A" });
  await settled(own);
  expect(await rights()).toBe(chose("A"));
});

test("a long log is read over several requests", async () => {
  const long = await server.bank({ shards: 64 });
  const item = (index: number) => (index % 100 === 99 ? "rare" : "common");
  await long.respond(
    Array.from({ length: 9000 }, (_, index) => ({ id: `${index}`, learner: "u", item: item(index), score: index % 2 })),
  );
  await settled(long);
  let history = await long.history("rare");
  expect(history.progress).toBeLessThan(1);
  while (history.progress < 1) history = await long.history("rare");
  expect(history.beliefs.at(-1)!.responses).toBe(90);
});

test("every sort gives the order of the full list, page by page", async () => {
  const items = await all(bank.items());
  const byDifficulty = items.toSorted((a, b) => b.difficulty.mean - a.difficulty.mean).map(({ id }) => id);
  expect(await found(bank, { sort: "difficulty", order: "desc", offset: 3, limit: 5 })).toEqual(
    byDifficulty.slice(3, 8),
  );
  expect(await found(bank, { sort: "difficulty" })).toEqual(byDifficulty.toReversed());
  expect(await found(bank, { sort: "id" })).toEqual(items.map((_, index) => `q${index}`));
  expect(await found(bank, { topic: "advanced", limit: 2 })).toEqual(["q10", "q11"]);
  expect(await found(bank, { status: "mis_keyed" })).toEqual(["q5"]);
  expect(await bank.search({ topic: "none such" })).toEqual({ total: 0, items: [] });
});

test("search wants every word, in any case or script, in the text alone, and sees edits at once", async () => {
  const own = await server.bank({}, [
    ...numberedItems(500),
    { id: "Ärger", options: [{ key: "A", text: 'say "100%_" \\ now' }] },
    { id: "b", options: [{ key: "A", text: "Скорость поезда" }], metadata: { note: "hidden" } },
  ]);
  expect(await found(own, { q: "ÄRGER" })).toEqual(["Ärger"]);
  expect(await found(own, { q: '"100%_" \\' })).toEqual(["Ärger"]);
  expect(await found(own, { q: "ПОЕЗДА скорость" })).toEqual(["b"]);
  for (const q of ["hidden", "options", "поезда now"]) expect(await found(own, { q })).toEqual([]);
  await own.change("i7", { options: [{ key: "A", text: "поезда now" }] });
  expect(await found(own, { q: "поезда now" })).toEqual(["i7"]);
});

test("a bank of easy items is told to add hard ones, until it has them", async () => {
  const at = (b: number) => numberedItems(12, (index) => ({ id: `${b}/${index}`, parameters: { b } }));
  const own = await server.bank({ mode: "assessment" }, [...at(-1), { id: "unknown" }]);
  const starts = [-0.9, -0.9, -0.9, 2.1].map((mean, index) => ({ learner: `u${index}`, ability: { mean, sd: 0.01 } }));
  await own.startLearners(starts);
  await own.respond(starts.map(({ learner }) => ({ id: "1", learner, item: "-1/0", score: 1 })));
  await settled(own);
  const overview = await own.overview();
  expect([sum(overview.learners), sum(overview.items), overview.unknown]).toEqual([4, 12, 1]);
  expect(overview.gaps).toEqual([{ from: 2, to: 2.25, learners: 0.25 }]);
  await own.submit(at(2));
  expect((await own.overview()).gaps).toEqual([]);
  await own.submit(at(2).map(({ id }) => ({ id, retired: true })));
  expect(await own.overview()).toMatchObject({ gaps: [{ from: 2 }], statuses: { retired: 12 } });
});

test("ids sort by their numbers, and search finds accents however they were typed", async () => {
  const ids = ["algebra-2", "Algebra-10", "algebra-011", "e\u0301le\u0300ve", "été"];
  const own = await server.bank(
    {},
    ids.toReversed().map((id) => ({ id })),
  );
  expect(await found(own, { sort: "id" })).toEqual(ids);
  for (const q of ["élève", "ELEVE"]) expect(await found(own, { q })).toEqual([ids[3]]);
  expect(await found(own, { q: "e\u0301te\u0301" })).toEqual(["été"]);
});

test("every topic is listed, the worst served first, with the learners that a count by the stated rule finds", async () => {
  const items = numberedItems(450, (index) => ({
    topics: [`t${index % 150}`],
    parameters: { b: 2.5 * Math.sin(index * index) },
  }));
  const own = await server.bank({ mode: "assessment" }, items);
  const learners = Array.from({ length: 90 }, (_, index) => `u${index}`);
  await own.startLearners(learners.map((learner, index) => ({ learner, ability: { mean: index / 15 - 3, sd: 0.01 } })));
  await own.respond(learners.map((learner) => ({ id: "1", learner, item: "i0", score: 1 })));
  await settled(own);
  const abilities = (await all(own.learners())).map(({ ability }) => ability.mean);
  const short = (stock: typeof items, enough: number) =>
    abilities.filter(
      (ability) => stock.filter(({ parameters }) => Math.abs(parameters!.b - ability) <= 0.5).length < enough,
    ).length / abilities.length;
  const overview = await own.overview();
  expect(overview.topics).toHaveLength(150);
  expect(overview.short).toBe(short(items, 10));
  for (const { topic, short: share, gaps } of overview.topics) {
    expect(share).toBe(
      short(
        items.filter(({ topics }) => topics![0] === topic),
        1,
      ),
    );
    expect(sum(gaps.map((gap) => gap.learners))).toBeCloseTo(share!);
  }
  const shares = overview.topics.map((topic) => topic.short!);
  expect(shares).toEqual(shares.toSorted((a, b) => b - a));
});

test("unanswered items, and those that only responses name, are counted in their topics", async () => {
  const own = await server.bank(
    {},
    numberedItems(30, () => ({ topics: ["unanswered"] })),
  );
  await own.respond([0, 1].map((score) => ({ id: "1", learner: "u", item: `named${score}`, topic: "named", score })));
  await settled(own);
  expect(await own.overview()).toMatchObject({
    total: 32,
    unknown: 30,
    topics: [
      { topic: "named", total: 2, unknown: 0 },
      { topic: "unanswered", total: 30, unknown: 30, short: null, gaps: [] },
    ],
  });
});

const options = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));

test("a key that is none of the options is counted and found, until it is dismissed or corrected", async () => {
  const own = await server.bank({}, [{ id: "stray", options, answer: "E" }]);
  const flagged = async () => [
    (await own.item("stray")).flags.length,
    (await own.overview()).statuses.mis_keyed,
    (await own.search({ status: "flagged" })).total,
  ];
  expect(await flagged()).toEqual([1, 1, 1]);
  await own.change("stray", { dismissed: ["mis_keyed"] });
  expect(await flagged()).toEqual([0, 0, 0]);
  await own.change("stray", { answer: "F" });
  expect(await flagged()).toEqual([1, 1, 1]);
  await own.change("stray", { answer: "A" });
  expect(await flagged()).toEqual([0, 0, 0]);
});

test.each(["practice", "assessment"] as const)("in %s a token is served only what can be graded", async (mode) => {
  const own = await server.bank({ mode }, [
    ...numberedItems(10, (index) => (index % 2 ? { options } : {})),
    { id: "stray", options, answer: "E" },
    { id: "several", options, answer: "A,C" },
  ]);
  const learner = server.client((await own.token({ learner: "u" })).token).bank(own.name);
  expect((await learner.next()).items).toEqual([{ id: "several", options, multiple: true }]);
  await own.retire("several");
  const other = server.client((await own.token({ learner: "v" })).token).bank(own.name);
  expect(await other.next()).toMatchObject({ items: [], done: true });
  await own.change("i0", { answer: "7" });
  expect((await other.next()).items).toEqual([{ id: "i0" }]);
});

test("a key is told what it may do", async () => {
  const { key } = await server.client().createKey({ bank: bank.name, scope: "read" });
  expect(await server.client(key).access()).toEqual({ banks: [bank.name], scope: "read" });
  expect((await server.client().access()).scope).toBe("admin");
});
