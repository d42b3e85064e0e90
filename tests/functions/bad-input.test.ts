import { expect, test } from "vitest";
import { ADMIN_KEY, numberedItems, useServer } from "../support/server.ts";

const server = useServer();
const response = { id: "1", learner: "u", item: "i0", score: 1 };

async function caller() {
  const { name } = await server.bank({}, numberedItems(1));
  return (method: string, path: string, body?: unknown, key?: string) =>
    server.call(method, `/v1/banks/${name}${path}`, body, key);
}

test("a field that is null counts as left out, as many languages write it so", async () => {
  const call = await caller();
  const nulls = { ...response, time_ms: null, at: null, answer: null, session: null };
  expect((await call("POST", "/responses", [nulls, { ...nulls, id: "2", score: null }])).body).toMatchObject({
    accepted: 1,
    rejected: [{ index: 1, detail: expect.stringContaining("no outcome") }],
  });
  const next = await call("POST", "/next", { learner: "u", topics: null, response: nulls });
  expect(next.body.response).toEqual({ duplicate: true });
  await call("POST", "/items", { id: "i0", stem: "Kept" });
  await call("POST", "/items", { id: "i0", stem: null, parameters: { a: null, b: 1 } });
  expect((await call("GET", "/items/i0")).body).toMatchObject({ stem: "Kept", parameters: { b: 1 } });
});

test.each([
  ["POST", "/items", { stem: "?" }, "id: it is missing."],
  ["POST", "/next", { learner: 42 }, "learner: must be text, not a number. Put it in quotes."],
  ["POST", "/next", { learner: "u", Count: 2 }, /no field "Count".* count, /],
  ["PATCH", "/items/i0", { retire: true }, /no field "retire".* retired/],
  ["PUT", "", { stop: { min_items: 9, max_items: 2 } }, /^stop: min_items is above max_items/],
  ["PUT", "", { cors_origins: ["https://tutor.example/"] }, /^cors_origins.0: .*no path/],
])("%s %s with %j names the field and the fix", async (method, path, body, detail) => {
  const reply = await (await caller())(method, path, body);
  expect([reply.status, reply.body.detail]).toEqual([422, expect.stringMatching(detail)]);
});

test("an item that was read can be sent back, and fields that items do not have are named", async () => {
  const call = await caller();
  const { body: item } = await call("GET", "/items/i0");
  expect((await call("PATCH", "/items/i0", { ...item, stem: "New" })).body.stem).toBe("New");
  expect((await call("POST", "/items", item)).body).toEqual({ created: 0, updated: 0, unchanged: 1 });
  expect((await call("POST", "/items", { id: "q", topic: "sums", difficulty: 2 })).body).toMatchObject({
    created: 1,
    ignored: ["topic", "difficulty"],
  });
});

test("metadata nested past any stack, and more quotas than a row holds, are refused", async () => {
  const call = await caller();
  const deep = `{"id": "q", "metadata": {"a": ${"[".repeat(20_000)}${"]".repeat(20_000)}}}`;
  expect((await call("POST", "/items", deep)).body.detail).toMatch(/^metadata: .*levels/);
  const quotas = Object.fromEntries(Array.from({ length: 5000 }, (_, topic) => [`${topic}`.padEnd(500), 1]));
  expect((await call("PUT", "", { quotas })).body.detail).toMatch(/^quotas: .*at most/);
});

test("a body that grows too large on its way between objects gets 413", async () => {
  const call = await caller();
  const body = `{"id": "q", "metadata": {"a": [${"0.5,".repeat(4_000_000)}0]}}`;
  expect((await call("POST", "/items", body)).status).toBe(413);
});

test("a refusal reaches a caller that is still sending a large body", async () => {
  const call = await caller();
  const statuses = [];
  for (let round = 0; round < 6; round++) {
    statuses.push((await call("POST", "/items", " ".repeat(8e6), "wrong")).status);
    statuses.push((await call("POST", "/items", " ".repeat(2e7))).status);
  }
  expect(new Set(statuses)).toEqual(new Set([401, 413]));
});

test("an endless fraction of a second is rejected, and the others are taken", async () => {
  const call = await caller();
  const at = `2027-01-02T10:00:00.${"0".repeat(600_000)}Z`;
  expect((await call("POST", "/responses", [response, { ...response, id: "2", at }])).body).toMatchObject({
    accepted: 1,
    rejected: [{ index: 1, detail: expect.stringMatching(/^at: /) }],
  });
});

test("a body in Latin-1 is refused, as its learners could not be told apart, and a byte order mark is no fault", async () => {
  const { name } = await server.bank();
  const post = (body: Buffer<ArrayBuffer>) =>
    fetch(`${server.url}/v1/banks/${name}/responses`, {
      method: "POST",
      headers: { authorization: `Bearer ${ADMIN_KEY}` },
      body,
    });
  const json = JSON.stringify(["José", "Josè"].map((learner) => ({ ...response, learner })));
  expect(await (await post(Buffer.from(json, "latin1"))).json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining("UTF-8"),
  });
  expect(await (await post(Buffer.from(`\ufeff${json}`))).json()).toMatchObject({ accepted: 2 });
});

test("xAPI statements that come with an attachment count", async () => {
  const bank = await server.bank();
  const statement = {
    actor: { mbox: "mailto:ada@example.org" },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "https://example.org/q" },
    result: { success: true },
  };
  const parts = [
    `Content-Type: application/json\r\n\r\n${JSON.stringify([statement])}`,
    "Content-Type: text/plain\r\n\r\nWorkings",
  ];
  const body = `${parts.map((part) => `--a(b)?\r\n${part}\r\n`).join("")}--a(b)?--`;
  const post = (boundary: string) =>
    server.call("POST", `/v1/banks/${bank.name}/xapi/statements`, body, ADMIN_KEY, {
      "content-type": `multipart/mixed; boundary=${boundary}`,
    });
  expect((await post('"a(b)?"')).headers.get("itemwise-accepted")).toBe("1");
  expect((await post("other")).body).toMatchObject({ status: 400, detail: expect.stringContaining("boundary") });
});
