import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Itemwise } from "../../src/client/index.ts";
import { ADMIN_KEY, numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();

type Fault = (reply: ServerResponse, forward: () => Promise<Response>) => unknown;

const pass: Fault = async (reply, forward) => {
  const answer = await forward();
  reply.writeHead(answer.status).end(await answer.text());
};
const refuse =
  (status: number, headers = {}): Fault =>
  (reply) =>
    reply.writeHead(status, headers).end("<html>From the proxy</html>");
const loseRequest: Fault = (reply) => reply.destroy();
const loseReply: Fault = (reply, forward) => forward().then(() => reply.destroy());
const cutReply: Fault = (reply, forward) => forward().then(() => reply.write('{"acc', () => reply.destroy()));
const hang: Fault = (_, forward) => forward();

/** A client whose requests meet these faults, one each, on their way to the server. Later ones pass. */
async function through(faults: Fault[], options: { retries?: number; timeoutMs?: number } = {}) {
  const arrivals: number[] = [];
  const proxy = createServer((request, reply) => {
    const fault = faults[arrivals.push(Date.now()) - 1] ?? pass;
    void text(request).then((body) => {
      const init = { method: request.method, body: body || undefined };
      fault(reply, () =>
        fetch(server.url + request.url, { ...init, headers: { authorization: `Bearer ${ADMIN_KEY}` } }),
      );
    });
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return { client: new Itemwise({ url, key: ADMIN_KEY, ...options }), arrivals };
}

const response = () => ({ learner: "u", item: "i0", score: 1 });

test.each([
  ["a lost request", loseRequest],
  ["a lost reply", loseReply],
  ["a reply that is cut short", cutReply],
  ["a reply that never comes", hang],
  ...[408, 429, 502, 503, 504, 522].map((status) => [`status ${status}`, refuse(status)] as [string, Fault]),
])("after %s, a response with no id counts once", async (_, fault) => {
  const bank = await server.bank({}, numberedItems(1));
  const { client } = await through([fault, pass, fault], { timeoutMs: fault === hang ? 1000 : undefined });
  await client.bank(bank.name).respond(response());
  expect((await client.bank(bank.name).next({ response: response() })).items).toHaveLength(1);
  expect((await settled(bank)).responses).toBe(2);
});

test("a list that is sent again after the call threw counts once, and once more after it succeeded", async () => {
  const bank = await server.bank();
  const { client } = await through([pass, loseReply], { retries: 0 });
  const responses = Array(1500).fill(response());
  const send = () => client.bank(bank.name).respond(responses);
  await expect(send()).rejects.toMatchObject({ status: 0 });
  expect(await send()).toMatchObject({ accepted: 0, duplicates: 1500 });
  expect(await send()).toMatchObject({ accepted: 1500 });
});

test.each([
  ["seconds", () => "1"],
  ["a date", () => new Date(Date.now() + 2000).toUTCString()],
])("Retry-After is honoured as %s", async (_, after) => {
  const { client, arrivals } = await through([(...given) => refuse(503, { "retry-after": after() })(...given)]);
  await client.banks();
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(1000);
});

test("it gives up after its retries, with the last refusal", async () => {
  const { client, arrivals } = await through([loseRequest, refuse(502), refuse(503)], { retries: 2 });
  await expect(client.banks()).rejects.toMatchObject({ name: "ItemwiseError", status: 503 });
  expect(arrivals).toHaveLength(3);
});

test.each([
  ["a refusal", refuse(403), /answered 403/],
  ["a redirect", refuse(301, { location: "/elsewhere" }), /redirects to \/elsewhere/],
  ["a page that is not Itemwise's", refuse(200), /not as Itemwise does/],
])("%s is neither tried again nor taken for an acknowledgement", async (_, fault, message) => {
  const { client, arrivals } = await through([fault]);
  await expect(client.bank("b").submit({ id: "q" })).rejects.toThrow(message);
  expect(arrivals).toHaveLength(1);
});

test("a key is not made twice, and a deletion whose reply was lost succeeds", async () => {
  const { name } = await server.bank();
  const { client } = await through([loseReply, pass, loseReply, pass, loseReply]);
  await expect(client.createKey({ bank: name, scope: "read" })).rejects.toMatchObject({ status: 0 });
  const keys = await client.keys();
  expect(keys).toHaveLength(1);
  await client.revokeKey(keys[0].id);
  await client.bank(name).delete();
  await expect(client.bank(name).delete()).rejects.toMatchObject({ status: 404 });
});

test("a key or an id that a request cannot carry is refused before anything is sent", async () => {
  await expect(server.client("“quoted”").banks()).rejects.toThrow(/key has a character/);
  await expect(async () => server.client().bank("b").erase("..")).rejects.toThrow(/cannot carry the id/);
});
