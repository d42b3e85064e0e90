import { expect, test } from "vitest";
import type { BankClient, Item } from "../../src/client/index.ts";
import { settled, useServer } from "../support/server.ts";

const server = useServer();
const options = (...texts: string[]) => texts.map((text, index) => ({ key: "ABCD"[index], text }));
const answers = (count: number, fields: object, prefix: string) =>
  Array.from({ length: count }, (_, n) => ({ id: "1", learner: `${prefix}${n}`, item: "q", ...fields }));

/** How the item stands after these edits, when 30 learners had sent `answer` and 10 a ready-made full score. */
async function edited(first: Partial<Item>, answer: string, ...edits: Parameters<BankClient["change"]>[1][]) {
  const bank = await server.bank({}, [{ id: "q", ...first }]);
  await bank.respond([...answers(30, { answer }, "a"), ...answers(10, { score: 1 }, "s")]);
  for (const edit of edits) await bank.change("q", edit);
  await settled(bank);
  const { responses, level } = await bank.item("q");
  return { responses, level };
}

test.each([
  ["the right option's typo is fixed as it moves", ["Pariss", "Rome", "Oslo"], ["Rome", "Oslo", "Paris"], "C"],
  ["every option is reformatted as it moves", ["15", "12", "5"], ["$12$", "$15$", "$5$"], "B"],
  ["every option is rescaled in its place", ["10", "100", "25"], ["1000", "10000", "2500"], "A"],
])("the calibration is kept when %s", async (_, before, after, answer) => {
  const standing = await edited({ options: options(...before), answer: "A" }, "A", {
    options: options(...after),
    answer,
  });
  expect(standing).toEqual({ responses: 40, level: "easy" });
});

test.each([
  ["a letter", "A", "A"],
  ["a text", "15", "A"],
])("options that come after the key was given as %s leave right answers right", async (_, key, answer) => {
  const standing = await edited({ answer: key }, key, { options: options("15", "12"), answer });
  expect(standing).toEqual({ responses: 40, level: "easy" });
});

test("answers from before there were options are regraded by the option that they name", async () => {
  const standing = await edited({ answer: "A" }, "B", { options: options("15", "12") }, { answer: "B" });
  expect(standing).toEqual({ responses: 30, level: "easy" });
});

test("choices are not marked wrong when the options are taken away", async () => {
  const standing = await edited({ options: options("15", "12"), answer: "A" }, "A", { options: null, answer: "15" });
  expect(standing).toEqual({ responses: 0, level: null });
});

test("a wrong key that is removed, and later replaced, is a correction", async () => {
  const standing = await edited({ options: options("15", "12"), answer: "B" }, "A", { answer: null }, { answer: "A" });
  expect(standing).toEqual({ responses: 30, level: "easy" });
});

test("a candidate that is submitted after it was served is graded by its options", async () => {
  const bank = await server.bank();
  await bank.next({ learner: "u", candidates: ["q"] });
  await bank.submit({ id: "q", options: options("15", "12"), answer: "A" });
  expect((await bank.next({ learner: "u", response: { item: "q", answer: "A" } })).response!.score).toBe(1);
});

test("learners who pick the right text are marked right while the options are being reordered", async () => {
  const orders = [
    { id: "q", options: options("15", "12"), answer: "A" },
    { id: "q", options: options("12", "15"), answer: "B" },
  ];
  const bank = await server.bank({}, [orders[0]]);
  let editing = true;
  const scores = new Set<number | undefined>();
  const learners = Array.from({ length: 8 }, async (_, n) => {
    for (let round = 0; editing; round++) {
      const learner = `u${n}-${round}`;
      const [item] = (await bank.next({ learner, content: true })).items;
      const answer = item.options!.find(({ text }) => text === "15")!.key;
      scores.add((await bank.next({ learner, response: { item: "q", answer } })).response!.score);
    }
  });
  const editors = [0, 1, 2].map(async (editor) => {
    for (let edit = 0; edit < 30; edit++) await bank.submit(orders[(edit + editor) % 2]);
  });
  await Promise.all(editors).finally(() => (editing = false));
  await Promise.all(learners);
  expect(scores).toEqual(new Set([1]));
});

test("one batch can answer more items with long options than one call between objects carries", async () => {
  const long = options(..."абвг".split("").map((letter) => letter.repeat(50_000)));
  const items = Array.from({ length: 90 }, (_, n) => ({ id: `i${n}`, options: long, answer: "A" }));
  const bank = await server.bank({ shards: 1 }, items);
  const responses = items.map(({ id }) => ({ id: "1", learner: "u", item: id, answer: "A" }));
  expect(await bank.respond(responses)).toMatchObject({ accepted: 90 });
  expect(await bank.send("GET", "/responses")).toMatchObject({ responses, cursor: null });
});

test("settings that are changed at the same moment all hold, and the bank goes on serving", async () => {
  for (let round = 0; round < 10; round++) {
    const bank = await server.bank();
    await Promise.all([
      bank.configure({ shards: 2 }),
      bank.configure({ target_success: 0.5 }),
      bank.configure({ shards: 3, max_new_share: 0.1 }),
      bank.configure({ daily_tokens: 7 }),
    ]);
    expect(await bank.status()).toMatchObject({ target_success: 0.5, max_new_share: 0.1, daily_tokens: 7 });
    expect(await bank.respond(answers(9, { score: 1 }, "u"))).toMatchObject({ accepted: 9 });
  }
});

test("practice after a change of mode does not answer a test that was left open", async () => {
  const bank = await server.bank({ mode: "assessment" }, [{ id: "q" }]);
  await bank.next({ learner: "u", session: "exam" });
  await bank.configure({ mode: "practice" });
  await bank.next({ learner: "u", response: { item: "q", score: 1 } });
  expect((await bank.session("u", "exam")).items).toMatchObject([{ id: "q", score: null }]);
});
