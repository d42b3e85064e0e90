import { afterAll, expect, test } from "vitest";
import { AlteredServer } from "../support/altered-server.ts";
import { all, settled } from "../support/server.ts";

const server = await new AlteredServer().start();
afterAll(() => server.remove());

const responses = (item: string) =>
  Array.from({ length: 40 }, (_, n) => ({ id: "1", learner: `u${n}`, item, score: 1 }));

test.each([
  ["shard overloaded", "5"],
  ["bank overloaded", "5"],
  ["shard reset before writing", "1"],
  ["shard reset after writing", "1"],
])("%s: the reply is 503, and sending the batch again counts it once", async (fault, retryAfter) => {
  const bank = await server.bank();
  await server.call("PUT", "/fault", fault);
  const refusal = await server.call("POST", `/v1/banks/${bank.name}/responses`, responses("q"));
  await server.call("PUT", "/fault", "");
  expect([refusal.status, refusal.headers.get("retry-after")]).toEqual([503, retryAfter]);

  const { accepted, duplicates } = await bank.respond(responses("q"));
  expect([accepted + duplicates, accepted > 0]).toEqual([40, fault !== "shard reset after writing"]);
  expect(await settled(bank)).toMatchObject({ responses: 40, learners: 40 });
  expect(await all(bank.items())).toMatchObject([{ responses: 40 }]);
});

test.each([
  ["bank overloaded", 200],
  ["shard reset after writing", 503],
])("%s: stored evidence reaches the estimates later, with nobody reading the bank", async (fault, status) => {
  const bank = await server.bank({ shards: 1 }, [{ id: "q" }]);
  const chance = async () => (await bank.next({ learner: "newcomer" })).items[0].p_correct!;
  const before = await chance();
  await server.call("PUT", "/fault", fault);
  expect((await server.call("POST", `/v1/banks/${bank.name}/responses`, responses("q"))).status).toBe(status);
  if (fault === "bank overloaded")
    await expect.poll(async () => (await server.call("GET", "/refusals")).body).toBeGreaterThan(0);
  await server.call("PUT", "/fault", "");
  await expect.poll(chance).toBeGreaterThan(before + 0.2);
});
