import { expect, test } from "vitest";
import type { BankClient, NextRequest } from "../../src/client/index.ts";
import { numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
const ladder = (count: number) =>
  numberedItems(count, (n) => ({
    parameters: { a: 1.5, b: -3 + (6 * n) / (count - 1) },
    topics: [n % 2 ? "odd" : "even"],
    answer: "yes",
  }));

/** Takes a test to its end, knowing every item below `ability`. */
async function sit(bank: BankClient, request: NextRequest, ability: number) {
  const served: string[] = [];
  let reply = await bank.next(request);
  while (!reply.done) {
    const item = reply.items[0].id;
    served.push(item);
    const knows = (await bank.item(item)).parameters!.b < ability;
    reply = await bank.next({ ...request, response: { item, answer: knows ? "yes" : "no" } });
  }
  return { served, reply };
}

test("practice serves near the target success rate, and follows a change of target at once", async () => {
  const bank = await server.bank({}, ladder(200));
  const meanChance = async () => {
    const replies = await Promise.all(Array.from({ length: 100 }, (_, n) => bank.next({ learner: `u${n}` })));
    return replies.reduce((sum, { items }) => sum + items[0].p_correct!, 0) / replies.length;
  };
  expect(Math.abs((await meanChance()) - 0.7)).toBeLessThan(0.1);
  await bank.configure({ target_success: 0.3 });
  expect(Math.abs((await meanChance()) - 0.3)).toBeLessThan(0.1);
});

test("count, candidates, exclude and topics narrow the choice, and say when nothing is left", async () => {
  const bank = await server.bank({}, ladder(10));
  const ids = async (request: NextRequest) =>
    (await bank.next({ learner: "u", count: 10, ...request })).items.map(({ id }) => id).sort();
  expect(await ids({ topics: ["odd"], exclude: ["i1", "unknown"] })).toEqual(["i3", "i5", "i7", "i9"]);
  expect(await ids({ candidates: ["i2", "brand-new"] })).toEqual(["brand-new", "i2"]);
  expect(await bank.next({ learner: "u", topics: ["odd"], exclude: ["i1", "i3", "i5", "i7", "i9"] })).toMatchObject({
    done: true,
    reason: "topics_used_up",
  });
  expect(await bank.next({ learner: "u", candidates: ["i2"], exclude: ["i2"] })).toMatchObject({
    done: true,
    reason: "candidates_used_up",
  });
});

test("items with the same parameters share the exposure", async () => {
  const bank = await server.bank(
    { mode: "assessment" },
    numberedItems(5, () => ({ parameters: { b: 0 } })),
  );
  const replies = await Promise.all(Array.from({ length: 300 }, (_, n) => bank.next({ learner: `u${n}` })));
  for (let n = 0; n < 5; n++) expect(replies.filter(({ items }) => items[0].id === `i${n}`).length).toBeGreaterThan(25);
});

test("answering and asking is one call, and a retry of it counts once and gives the same test item", async () => {
  const bank = await server.bank({ mode: "assessment" }, ladder(30));
  const first = await bank.next({ learner: "u" });
  expect((await bank.next({ learner: "u" })).items).toEqual(first.items);
  const request = { learner: "u", response: { id: "1", item: first.items[0].id, score: 1 } };
  const [second, again] = [await bank.next(request), await bank.next(request)];
  expect(second.ability!.mean).toBeGreaterThan(first.ability!.mean);
  expect(again).toMatchObject({ items: second.items, ability: second.ability, response: { duplicate: true } });
  await expect(bank.next({ ...request, response: { ...request.response, score: 0 } })).rejects.toMatchObject({
    status: 409,
  });
  expect((await settled(bank)).responses).toBe(1);
});

test("a test that uses up the bank ends with a reason and no repeat", async () => {
  const bank = await server.bank({ mode: "assessment" }, ladder(6));
  const { served, reply } = await sit(bank, { learner: "u" }, 0);
  expect(served.toSorted()).toEqual(["i0", "i1", "i2", "i3", "i4", "i5"]);
  expect(reply.reason).toBe("bank_used_up");
});

test("a session's score can be recomputed from its record, and a retake starts afresh", async () => {
  const bank = await server.bank(
    { mode: "assessment", stop: { max_items: 8, cut: 0, confidence: 0.9999 } },
    ladder(60),
  );
  await sit(bank, { learner: "u", session: "first" }, -1);
  const { reply } = await sit(bank, { learner: "u", session: "retake" }, 1);
  expect(reply.decision).toBe("pass");
  expect((await bank.learner("u")).sessions).toEqual(["first", "retake"]);
  expect((await bank.session("u", "first")).decision).toBe("fail");

  const record = await bank.session("u", "retake");
  let [mass, first, second] = [0, 0, 0];
  for (let theta = -8; theta <= 8; theta += 0.01) {
    const weight = record.items.reduce(
      (product, { parameters: { a, b, c }, score }) => {
        const p = c + (1 - c) / (1 + Math.exp(-a * (theta - b)));
        return product * (score ? p : 1 - p);
      },
      Math.exp(-(theta ** 2) / 2),
    );
    [mass, first, second] = [mass + weight, first + weight * theta, second + weight * theta ** 2];
  }
  expect(record.score).toBeCloseTo(first / mass, 3);
  expect(record.standard_error).toBeCloseTo(Math.sqrt(second / mass - (first / mass) ** 2), 3);
  expect(record.ability).toEqual(reply.ability);
});

test("correcting a key rescores the tests that used the item", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { max_items: 3 } }, ladder(3));
  await sit(bank, { learner: "u", session: "old" }, -9);
  await bank.next({ learner: "u", session: "new" });
  const before = await bank.session("u", "old");
  await bank.change("i1", { answer: "no" });
  const after = await bank.session("u", "old");
  expect(after.items.find(({ id }) => id === "i1")).toMatchObject({ answer: "no", score: 1 });
  expect(after.score).toBeGreaterThan(before.score + 0.3);
});

test("a cap set after the items were loaded holds for a class of 30, across a restart", async () => {
  const bank = await server.bank({}, ladder(60));
  expect(await bank.configure({ mode: "assessment", max_exposure: 0.2, stop: { max_items: 5 } })).toMatchObject({
    shards: 1,
  });
  const served: string[] = [];
  for (let n = 0; n < 30; n++) {
    if (n === 15) await server.stop().then(() => server.start());
    served.push(...(await sit(bank, { learner: `u${n}` }, 0)).served);
  }
  expect(served).toHaveLength(150);
  for (const item of served) expect(served.filter((other) => other === item).length).toBeLessThanOrEqual(7);
});

test("a cap that shards would each count alone is refused", async () => {
  const bank = await server.bank({}, ladder(5));
  await bank.next({ learner: "u" });
  await expect(bank.configure({ max_exposure: 0.2 })).rejects.toMatchObject({ status: 409 });
  expect(await bank.status()).toMatchObject({ max_exposure: 1, shards: 4, learners: 1 });
});
