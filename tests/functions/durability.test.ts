import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { BankClient, LearnerResponse } from "../../src/client/index.ts";
import { all, settled, useServer } from "../support/server.ts";

const server = useServer();

async function expectExactly(bank: BankClient, responses: LearnerResponse[]) {
  const countBy = (field: "item" | "learner") => {
    const counts = new Map<string, number>();
    for (const response of responses) counts.set(response[field], (counts.get(response[field]) ?? 0) + 1);
    return counts;
  };
  expect((await settled(bank)).responses).toBe(responses.length);
  expect(new Map((await all(bank.items())).map(({ id, responses }) => [id, responses]))).toEqual(countBy("item"));
  expect(new Map((await all(bank.learners())).map(({ learner, responses }) => [learner, responses]))).toEqual(
    countBy("learner"),
  );
}

test("SIGKILL under concurrent writers loses nothing acknowledged, and resending everything counts nothing twice", async () => {
  const bank = await server.bank();
  const sent: LearnerResponse[] = [];
  const acknowledged: LearnerResponse[] = [];
  async function write(writer: number) {
    for (;;) {
      const batch = Array.from({ length: writer % 2 ? 1 : 40 }, (_, offset) => {
        const n = sent.length + offset;
        return { id: `e${n}`, learner: `u${n % 53}`, item: `q${n % 31}`, score: n % 3 ? 1 : 0 };
      });
      sent.push(...batch);
      await (writer % 2 ? bank.next({ response: batch[0] }) : bank.respond(batch));
      acknowledged.push(...batch);
    }
  }
  for (let round = 1; round <= 3; round++) {
    const writers = Promise.allSettled(Array.from({ length: 8 }, (_, writer) => write(writer)));
    for (const enough = acknowledged.length + 2500; acknowledged.length < enough;) await sleep(5);
    await server.stop("SIGKILL");
    await writers;
    await server.start();
    expect(await bank.respond(acknowledged)).toEqual({ accepted: 0, duplicates: acknowledged.length, rejected: [] });
  }
  expect(sent.length).toBeGreaterThan(acknowledged.length);
  expect((await bank.respond(sent)).rejected).toEqual([]);
  await expectExactly(bank, sent);
});

test("batching, retries and restarts never change the counts", async () => {
  const step = fc.record({
    from: fc.nat(199),
    length: fc.integer({ min: 1, max: 200 }),
    restart: fc.nat(9).map((n) => n === 4),
  });
  const log = fc.array(fc.tuple(fc.nat(4), fc.nat(9), fc.boolean()), { minLength: 200, maxLength: 200 });
  await fc.assert(
    fc.asyncProperty(
      log,
      fc.array(step, { maxLength: 8 }),
      fc.integer({ min: 1, max: 5 }),
      async (rows, steps, shards) => {
        const bank = await server.bank({ shards });
        const responses = rows.map(([learner, item, correct], n) => ({
          learner: `u${learner}`,
          item: `q${item}`,
          correct,
          ...(n % 2 ? { id: `e${n}` } : { at: new Date(1e12 + n).toISOString() }),
        }));
        for (const { from, length, restart } of steps) {
          await Promise.all([0, 1].map(() => bank.respond(responses.slice(from, from + length))));
          if (restart) await server.stop("SIGKILL").then(() => server.start());
        }
        await bank.respond(responses);
        await expectExactly(bank, responses);
      },
    ),
    { seed: 1, numRuns: 12 },
  );
});

test("a bank that is deleted and made again starts empty", async () => {
  const bank = await server.bank();
  const response = { id: "1", learner: "u", item: "q", score: 1 };
  await bank.respond(response);
  await bank.delete();
  await expect(bank.status()).rejects.toMatchObject({ status: 404 });
  expect(await bank.configure()).toMatchObject({ items: 0, learners: 0, responses: 0 });
  expect(await bank.respond(response)).toMatchObject({ accepted: 1 });
  await expectExactly(bank, [response]);
});
