import { afterAll, expect, test } from "vitest";
import { startLlama } from "../support/llama.ts";
import { PATIENCE, receiver } from "../support/receiver.ts";
import { all, Server } from "../support/server.ts";

const llama = await startLlama();
const server = await new Server(llama.env).start();
afterAll(async () => {
  await server.remove();
  await llama.stop();
});
const question = (id: string, stem: string) => ({ id, stem, answer: "15" });

test("a posted item is solved by llama.cpp, embedded, and announced with a signature", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  await bank.submit(question("first", "What is 3/4 of 20?"));
  const { scoring } = (await hook.event("item.scored", "first")).data;
  expect(scoring).toMatchObject({ state: "scored", traces: 1 });
  expect(scoring.tokens).toBeGreaterThan(40);
  expect(await bank.scoring()).toMatchObject({ inference: { models: [llama.model], embeddings: true } });
  const { traces } = await bank.explanation("first");
  expect(traces).toMatchObject([{ model: llama.model, profile: "direct" }]);
  expect(traces[0].sentences.length).toBeGreaterThan(0);
});

test("the event arrives although the server is killed mid-job and the receiver is down for a while", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  hook.down();
  await bank.submit(question("second", "A box holds 5 pens. How many pens are in 3 boxes?"));
  await expect.poll(async () => (await bank.item("second")).scoring.state, PATIENCE).toBe("solving");
  await server.stop("SIGKILL");
  await server.start();
  const attempts = async () => (await all(bank.webhooks.deliveries(hook.id)))[0]?.attempts.length ?? 0;
  await expect.poll(attempts, PATIENCE).toBeGreaterThanOrEqual(2);
  await hook.up();
  expect((await hook.event("item.scored", "second")).data.scoring).toMatchObject({ state: "scored", traces: 1 });
});
