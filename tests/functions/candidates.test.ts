import { expect, test } from "vitest";
import { numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
const unknown = (call: number) => Array.from({ length: 10_000 }, (_, n) => `new-${call}-${n}`);

test("in practice, an unknown candidate is served like any unmeasured item, and takes room only once it is answered", async () => {
  const bank = await server.bank({}, [{ id: "bare" }]);
  const { p_correct } = (await bank.next({ learner: "u" })).items[0];
  for (let call = 0; call < 21; call++) {
    const candidates = unknown(call);
    const { items } = await bank.next({ learner: "u", candidates, exclude: [candidates[0]], count: 3, content: true });
    expect(items.map(({ id }) => id).sort()).toEqual(candidates.slice(1, 4));
    for (const item of items) expect(item.p_correct).toBeCloseTo(p_correct!, 6);
  }
  expect((await bank.status()).items).toBe(1);
  await bank.next({ learner: "u", response: { item: "new-0-1", score: 1 } });
  expect((await settled(bank)).items).toBe(2);
  expect(await bank.item("new-0-1")).toMatchObject({ responses: 1, submitted: false });
});

test("being served an unknown candidate gives a token no right to the item that comes next", async () => {
  const bank = await server.bank();
  await bank.next({ learner: "u", candidates: ["unknown"] });
  await bank.submit([{ id: "secret", answer: "x" }]);
  const browser = server.client((await bank.token({ learner: "u" })).token).bank(bank.name);
  await expect(browser.next({ response: { item: "secret", answer: "x" } })).rejects.toMatchObject({ status: 403 });
});

test("a test takes in no more unknown candidates than it asks for", async () => {
  const bank = await server.bank({ mode: "assessment" }, numberedItems(2));
  const { items } = await bank.next({ learner: "u", candidates: unknown(0) });
  expect([items.length, (await bank.status()).items]).toEqual([1, 3]);
  expect((await bank.session("u", "default")).items[0].id).toBe(items[0].id);
});
