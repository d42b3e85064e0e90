import type { ServerResponse } from "node:http";
import { expect, test } from "vitest";
import { verifyWebhook, type BankClient } from "../../src/client/index.ts";
import { waitAfter } from "../../src/functions/webhooks/deliveries.ts";
import { PATIENCE, receiver } from "../support/receiver.ts";
import { all, numberedItems, settled, useServer } from "../support/server.ts";
import { randomLcg, randomNormal } from "d3-random";

const server = useServer();
const question = { id: "ü/1", stem: "¿Cuánto es 2 + 2? 数学 🎓" };
const log = (bank: BankClient, id: string) => all(bank.webhooks.deliveries(id));
const states = (bank: BankClient, id: string) => async () => (await log(bank, id)).map(({ state }) => state);

test("a delivery is signed over the bytes that were sent, and is logged", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  await bank.submit(question);
  const event = await hook.event("item.scored", question.id);
  expect(event).toMatchObject({ bank: bank.name, data: question });
  expect(Date.parse(event.timestamp)).toBeGreaterThan(Date.now() - 120_000);

  const [{ body, headers }] = hook.requests;
  expect(verifyWebhook(hook.secret, body, headers)).toEqual(event);
  expect(verifyWebhook(hook.secret, body.toString(), new Headers(headers))).toEqual(event);
  expect(() => verifyWebhook(hook.secret, body.toString().replace("2 + 2", "2 + 3"), headers)).toThrow(/signature/);
  await expect.poll(states(bank, hook.id)).toEqual(["delivered"]);
  expect(await log(bank, hook.id)).toMatchObject([
    { id: headers["webhook-id"], item: question.id, attempts: [{ status: 200 }] },
  ]);
  const listed = await bank.webhooks.list();
  expect(listed).toMatchObject([{ url: hook.url, deliveries: { delivered: 1, pending: 0 } }]);
  expect(JSON.stringify(listed)).not.toContain(hook.secret);
});

test("an event outlasts a receiver that is down and a server that is killed", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  hook.down();
  await bank.submit(question);
  await expect.poll(async () => (await log(bank, hook.id))[0]?.attempts[0]?.detail, PATIENCE).toMatch(/not be reached/);
  await server.stop("SIGKILL");
  await hook.up();
  await server.start();
  await hook.event("item.scored", question.id);
});

test("a failed delivery is tried again under the same id, no sooner than Retry-After says", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  hook.reply = (response) => response.writeHead(hook.requests.length > 1 ? 204 : 429, { "retry-after": "2" }).end();
  await bank.submit(question);
  await expect.poll(states(bank, hook.id), PATIENCE).toEqual(["delivered"]);
  const [{ attempts }] = await log(bank, hook.id);
  expect(attempts.map(({ status }) => status)).toEqual([429, 204]);
  expect(Date.parse(attempts[1].at) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(2000);
  expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test("attempts go on for more than a day, and then stop", () => {
  let [failures, total] = [1, 0];
  for (let wait; (wait = waitAfter(failures, 0, 0)) !== null; failures++) total += wait;
  expect(total / 3_600_000).toBeGreaterThan(24);
  expect(failures).toBeLessThan(25);
});

test("a redirect is not followed, and a receiver that hangs delays no other", async () => {
  const bank = await server.bank();
  const elsewhere = await receiver(await server.bank());
  const [slow, moved, quick] = [await receiver(bank), await receiver(bank), await receiver(bank)];
  slow.reply = () => {};
  moved.reply = (response) => response.writeHead(307, { location: elsewhere.url }).end();
  await bank.submit(numberedItems(12, () => ({ label: "easy" })));
  await expect.poll(() => quick.requests.length, PATIENCE).toBe(12);
  expect((await log(bank, slow.id)).flatMap(({ attempts }) => attempts)).toEqual([]);
  await expect.poll(async () => (await log(bank, moved.id))[0].attempts[0]).toMatchObject({ status: 307 });
  expect(elsewhere.requests).toEqual([]);
  await bank.delete();
});

test("410 Gone disables a receiver, and a redelivery sends what it missed", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  hook.reply = (response) => response.writeHead(410).end();
  await bank.submit(question);
  await expect.poll(states(bank, hook.id), PATIENCE).toEqual(["failed"]);
  await bank.submit({ ...question, id: "second" });
  await expect.poll(states(bank, hook.id), PATIENCE).toEqual(["failed", "failed"]);
  expect(hook.requests).toHaveLength(1);

  hook.reply = (response) => response.end();
  expect(await bank.webhooks.redeliver(hook.id)).toBe(2);
  await expect.poll(states(bank, hook.id)).toEqual(["delivered", "delivered"]);
  const page = await server.call("GET", `/v1/banks/${bank.name}/webhooks/${hook.id}/deliveries?limit=1`);
  const rest = await server.call(
    "GET",
    `/v1/banks/${bank.name}/webhooks/${hook.id}/deliveries?cursor=${page.body.cursor}`,
  );
  expect([page, rest].map(({ body }) => body.deliveries.map(({ item }: any) => item))).toEqual([
    ["second"],
    [question.id],
  ]);
});

test("after a rotation both secrets verify, until the overlap ends", async () => {
  const bank = await server.bank();
  const hook = await receiver(bank);
  await bank.submit(question);
  await expect.poll(states(bank, hook.id), PATIENCE).toEqual(["delivered"]);
  const secrets = [hook.secret];
  async function verifying(overlap_seconds?: number) {
    secrets.push((await bank.webhooks.rotate(hook.id, { overlap_seconds })).secret);
    await bank.webhooks.redeliver(hook.id, [hook.requests[0].headers["webhook-id"]]);
    await expect.poll(states(bank, hook.id)).toEqual(["delivered"]);
    const { body, headers } = hook.requests.at(-1)!;
    return (await Promise.allSettled(secrets.map(async (secret) => verifyWebhook(secret, body, headers)))).map(
      ({ status }) => status === "fulfilled",
    );
  }
  expect(await verifying()).toEqual([true, true]);
  expect(await verifying(0)).toEqual([false, false, true]);
});

test("learners' answers bring item.calibrated and item.flagged, once each, and not to a later listener", async () => {
  const options = ["A", "B", "C"].map((key) => ({ key, text: key }));
  const bank = await server.bank(
    { mode: "assessment" },
    numberedItems(16, (n) => ({ options, answer: n === 0 ? "B" : "A" })),
  );
  const hook = await receiver(bank, ["item.calibrated", "item.flagged"]);
  const random = randomLcg(3);
  const normal = randomNormal.source(random)();
  const answers = (from: number) =>
    Array.from({ length: 200 }, (_, n) => [`u${from + n}`, 1.5 * normal()] as const).flatMap(([learner, ability]) =>
      Array.from({ length: 16 }, (_, n) => ({
        learner,
        item: `i${15 - n}`,
        answer: random() < 1 / (1 + Math.exp(-ability)) ? "A" : random() < 0.5 ? "B" : "C",
      })),
    );
  await bank.respond(answers(0));
  expect((await hook.event("item.flagged", "i0")).data.flags).toMatchObject([{ kind: "mis_keyed", option: "A" }]);
  expect((await hook.event("item.calibrated", "i5")).data.difficulty.sd).toBeLessThan(0.35);

  await bank.webhooks.remove(hook.id);
  await server.stop("SIGKILL");
  await server.start();
  const later = await receiver(bank, ["item.calibrated"]);
  await bank.respond(
    answers(200).map((answer) =>
      answer.item === "i1" ? { ...answer, item: "new", answer: undefined, correct: answer.answer === "A" } : answer,
    ),
  );
  await settled(bank);
  await later.event("item.calibrated", "new");
  expect(later.events().filter(({ data }) => data.id === "i5")).toEqual([]);
  expect(hook.events("item.calibrated").filter(({ data }) => data.id === "i5")).toHaveLength(1);
  expect(hook.events("item.scored")).toEqual([]);
});

test("deleting a webhook or its bank ends its deliveries", async () => {
  const banks = [await server.bank(), await server.bank(), await server.bank()];
  const hooks = await Promise.all(banks.map((bank) => receiver(bank)));
  const held: ServerResponse[] = [];
  for (const [index, hook] of hooks.entries()) {
    hook.reply = (response) => (held[index] = response);
    await banks[index].submit(question);
  }
  for (const hook of hooks) await hook.event("item.scored", question.id);
  await Promise.all([banks[0].webhooks.remove(hooks[0].id), banks[1].delete()]);
  const counts = hooks.map(({ requests }) => requests.length);
  // The third webhook stays, and its next attempt comes after the others' would have.
  for (const [index, response] of held.entries())
    response.writeHead(500, index === 2 ? { "retry-after": "2" } : {}).end();
  await expect.poll(() => hooks[2].requests.length).toBeGreaterThan(counts[2]);
  expect([hooks[0].requests.length, hooks[1].requests.length]).toEqual(counts.slice(0, 2));
  await banks[2].delete();
  await expect(log(banks[0], hooks[0].id)).rejects.toMatchObject({ status: 404 });
  expect(server.log).not.toMatch(/error|exception/i);
});

test("a bad address or event is refused by name", async () => {
  const bank = await server.bank();
  const { url } = await receiver(bank);
  for (const bad of ["not an address", url.replace("http", "ftp"), url.replace("//", "//user:word@")])
    await expect(bank.webhooks.add({ url: bad })).rejects.toThrow(/^url: must be an http/);
  await expect(bank.webhooks.add({ url, events: ["item.eaten" as never] })).rejects.toThrow(/^events\.0/);
});
