import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { ADMIN_KEY, all, numberedItems, Server, settled, useServer } from "../support/server.ts";

const server = useServer();
const LEARNER = "ada@example.org";

async function metrics(query = "") {
  const reply = await fetch(`${server.url}/metrics${query}`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  const samples = (await reply.text()).split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(samples.map((line) => [line.replace(/ \S+$/, ""), Number(line.split(" ").at(-1))]));
}

function logged(id: string | null) {
  const lines = server.log.split("\n").filter((line) => line.includes(id!));
  return lines.map((line) => JSON.parse(line));
}

test("the metrics count requests and responses, and keep their totals across a restart", async () => {
  const bank = server.client().bank('a "b"\\');
  await bank.configure();
  await bank.submit(numberedItems(3));
  const response = { id: "1", learner: LEARNER, item: "i0", score: 1 };
  await bank.respond([response, response, { ...response, score: 2 }]);
  await bank.next({ response: { ...response, id: "2" } });
  await server.call("POST", "/v1/banks/none/next", {}, null);
  await server.call("GET", `/no/such/${LEARNER}`);
  await settled(bank);

  const next = 'route="/v1/banks/{bank}/next"';
  const counters = {
    [`itemwise_requests_total{${next},method="POST",status="200"}`]: 1,
    [`itemwise_requests_total{${next},method="POST",status="401"}`]: 1,
    'itemwise_requests_total{route="other",method="GET",status="404"}': 1,
    [`itemwise_request_duration_seconds_bucket{${next},le="+Inf"}`]: 2,
    [`itemwise_request_duration_seconds_count{${next}}`]: 2,
    'itemwise_responses_total{outcome="accepted"}': 2,
    'itemwise_responses_total{outcome="duplicate"}': 1,
    'itemwise_responses_total{outcome="rejected"}': 1,
    [`itemwise_build_info{version="${manifest.version}"}`]: 1,
    itemwise_banks: 1,
  };
  const label = String.raw`{bank="a \"b\"\\"}`;
  const gauges = { items: 3, learners: 1, responses: 2, pending: 0 };
  const found = await metrics("?banks=true");
  expect(found).toMatchObject(counters);
  for (const [name, value] of Object.entries(gauges)) expect(found[`itemwise_bank_${name}${label}`], name).toBe(value);
  expect(JSON.stringify(found)).not.toContain("ada");
  await server.stop();
  await server.start();
  expect(await metrics()).toMatchObject(counters);
  expect((await server.call("GET", "/health", undefined, null)).body.version).toBe(manifest.version);
});

test("a refusal is logged under its reply's request id, without the learner or the key", async () => {
  const bank = await server.bank();
  const path = `/v1/banks/${bank.name}/learners/${LEARNER}`;
  for (const [key, fields] of [
    ["wrong-horse", { status: 401 }],
    [ADMIN_KEY, { status: 404, bank: bank.name, key: "admin" }],
  ] as const) {
    const id = (await server.call("GET", path, undefined, key)).headers.get("x-request-id");
    await expect
      .poll(() => logged(id))
      .toMatchObject([{ event: "request", method: "GET", route: "/v1/banks/{bank}/learners/{id}", ...fields }]);
  }
  expect(server.log).not.toMatch(new RegExp(`ada@|horse|${ADMIN_KEY}`));
});

test("the record says who did what to which bank, and outlives the bank", async () => {
  const bank = await server.bank();
  const { id, key } = await server.client().createKey({ bank: bank.name, scope: "write" });
  await server.client(key).bank(bank.name).erase(LEARNER);
  await expect(server.client(key).bank(bank.name).delete()).rejects.toMatchObject({ status: 403 });
  await server.client().revokeKey(id);
  const request_id = (await server.call("DELETE", `/v1/banks/${bank.name}`)).headers.get("x-request-id");

  const acts = await all(server.client().audit());
  expect(acts.filter((act) => act.bank === bank.name)).toMatchObject([
    { act: "bank.deleted", key: "admin", request_id },
    { act: "key.revoked", key: "admin", target: id },
    { act: "learner.erased", key: id },
    { act: "key.made", key: "admin", target: id },
    { act: "bank.configured", key: "admin" },
  ]);
  expect(JSON.stringify(acts)).not.toMatch(new RegExp(`ada@|${key}`));
  await expect.poll(() => logged(request_id)).toMatchObject([{ event: "act", act: "bank.deleted", bank: bank.name }]);
  const { cursor } = (await server.call("GET", "/v1/audit?limit=2")).body;
  expect((await server.call("GET", `/v1/audit?limit=2&cursor=${cursor}`)).body.acts).toEqual(acts.slice(2, 4));
});

test("a server that runs out of open files names its limit", async () => {
  const cramped = new Server();
  cramped.node = ["/bin/sh", "-c", 'ulimit -n 128 && exec "$@"', "sh", process.execPath];
  onTestFinished(() => cramped.remove());
  await cramped.start();
  const replies = [];
  for (let bank = 0; bank < 12; bank++) replies.push(await cramped.call("PUT", `/v1/banks/${bank}`, {}));
  expect(replies[0].status).toBe(200);
  expect(replies.at(-1)).toMatchObject({ status: 503, body: { detail: expect.stringContaining("128 open files") } });
});
