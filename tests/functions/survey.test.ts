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
  expect(await found(bank, { sort: "id" })).toEqual(items.map(({ id }) => id).sort());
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
