import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { ADMIN_KEY, numberedItems, Server, useServer } from "../support/server.ts";

const server = useServer();
const question = {
  id: "q",
  stem: "2 + 2?",
  options: [
    { key: "A", text: "4" },
    { key: "B", text: "5" },
  ],
  answer: "A",
  traces: [{ text: "It is 4." }],
};

test("every route refuses no key, a wrong key, another bank's key or token, and too narrow a scope", async () => {
  const [bank, other] = [await server.bank(), await server.bank()];
  const key = async (name: string, scope: "read" | "write") =>
    (await server.client().createKey({ bank: name, scope })).key;
  const callers = {
    read: await key(bank.name, "read"),
    write: await key(bank.name, "write"),
    learner: (await bank.token({ learner: "x" })).token,
  };
  const admitted: Record<string, string[]> = {
    admin: [],
    write: ["write"],
    read: ["read", "write"],
    learner: ["write", "learner"],
    own: ["read", "write", "learner"],
  };
  const strangers = [await key(other.name, "write"), (await other.token({ learner: "u" })).token];
  const { paths } = (await server.call("GET", "/openapi.json", undefined, null)).body;
  expect(Object.keys(paths).length).toBeGreaterThan(10);

  for (const [template, operations] of Object.entries<any>(paths)) {
    for (const [verb, { "x-access": access }] of Object.entries<any>(operations)) {
      const path = template.replace("{bank}", bank.name).replace(/\{\w+\}/g, "x");
      const status = async (key: string | null) =>
        (await server.call(verb.toUpperCase(), path, verb === "get" ? undefined : {}, key)).status;
      const label = `${verb} ${template}`;
      if (verb !== "get" && !/\/(check|predict)$/.test(template)) expect(access, label).not.toBe("read");
      for (const key of [null, "wrong", "iw_learner_x.y.z"]) expect(await status(key), label).toBe(401);
      if (template.includes("{bank}")) for (const key of strangers) expect(await status(key), label).toBe(403);
      for (const [scope, key] of Object.entries(callers)) {
        const got = await status(key);
        if (admitted[access].includes(scope)) expect([401, 403, 500], `${label} as ${scope}`).not.toContain(got);
        else expect(got, `${label} as ${scope}`).toBe(403);
      }
    }
  }
});

test("a key sees only its own bank, and stops working when revoked or when its bank is deleted", async () => {
  const bank = await server.bank();
  const [revoked, orphaned] = await Promise.all(
    [0, 1].map(() => server.client().createKey({ bank: bank.name, scope: "read" })),
  );
  expect(await server.client(revoked.key).banks()).toEqual([bank.name]);
  expect(JSON.stringify(await server.client().keys())).not.toContain(revoked.key);
  await server.client().revokeKey(revoked.id);
  await expect(server.client(revoked.key).banks()).rejects.toMatchObject({ status: 401 });
  await bank.delete();
  await bank.configure();
  await expect(server.client(orphaned.key).banks()).rejects.toMatchObject({ status: 401 });
});

test("a token gets content and no key or statistic, and answers only what it was served, once", async () => {
  const bank = await server.bank({}, [question]);
  const browser = server.client((await bank.token({ learner: "u" })).token).bank(bank.name);
  const response = { id: "1", item: "q", answer: "A" };
  await expect(browser.next({ response })).rejects.toMatchObject({ status: 403 });
  expect(await browser.next()).toEqual({
    items: [{ id: "q", stem: question.stem, options: question.options }],
    done: false,
  });

  const overreach = [
    { learner: "someone-else" },
    { count: 2 },
    { candidates: ["q"] },
    { session: "retake" },
    { response: { id: "1", item: "q", score: 1 } },
    { response: { ...response, learner: "someone-else" } },
    { response: { ...response, item: "made-up" } },
  ];
  for (const request of overreach) await expect(browser.next(request)).rejects.toMatchObject({ status: 403 });
  const receipt = await browser.respond([
    { ...response, learner: "someone-else" },
    { ...response, learner: "u" },
    { ...response, learner: "u", id: "2" },
  ]);
  expect(receipt).toMatchObject({ accepted: 1, rejected: [{ index: 0 }, { index: 2 }] });
  expect(await bank.status()).toMatchObject({ items: 1, learners: 1, responses: 1 });
});

test("a token in a test is not told whether it was right", async () => {
  const bank = await server.bank(
    { mode: "assessment" },
    numberedItems(3, () => ({ answer: "x" })),
  );
  const browser = server.client((await bank.token({ learner: "u", session: "exam" })).token).bank(bank.name);
  const { items } = await browser.next();
  expect(await browser.next({ response: { item: items[0].id, answer: "x" } })).toEqual({
    items: [{ id: expect.any(String) }],
    done: false,
    session: "exam",
    response: { duplicate: false },
  });
  expect((await bank.session("u", "exam")).items[0].score).toBe(1);
});

test("a token expires", async () => {
  const bank = await server.bank();
  const { token, expires_at } = await bank.token({ learner: "u", expires_in: 1 });
  await sleep(Date.parse(expires_at) - Date.now() + 50);
  await expect(server.client(token).bank(bank.name).next()).rejects.toMatchObject({ status: 401 });
});

test("only the bank's own origins may read replies in a browser", async () => {
  const bank = await server.bank({ cors_origins: ["https://tutor.example"] });
  const allowed = async (method: string, origin: string) =>
    (await server.call(method, `/v1/banks/${bank.name}/next`, undefined, null, { origin })).headers.get(
      "access-control-allow-origin",
    );
  expect(await allowed("OPTIONS", "https://tutor.example")).toBe("https://tutor.example");
  expect(await allowed("POST", "https://tutor.example")).toBe("https://tutor.example");
  expect(await allowed("OPTIONS", "https://other.example")).toBeNull();
});

test("a token ends with the key that made it, and no other does", async () => {
  const bank = await server.bank({}, [question]);
  const keys = await Promise.all([0, 1].map(() => server.client().createKey({ bank: bank.name, scope: "write" })));
  const tokens = await Promise.all(keys.map(({ key }) => server.client(key).bank(bank.name).token({ learner: "u" })));
  const [ended, kept] = tokens.map(({ token }) => server.client(token).bank(bank.name));
  await ended.next();
  await server.client().revokeKey(keys[0].id);
  await expect(ended.next()).rejects.toMatchObject({ status: 401 });
  expect((await kept.next()).items).toHaveLength(1);
});

test("the admin key's tokens outlive a restart, and end when it is changed", async () => {
  const own = await new Server().start();
  onTestFinished(() => own.remove());
  const bank = await own.bank({}, [question]);
  const browser = own.client((await bank.token({ learner: "u" })).token).bank(bank.name);
  await own.stop();
  await own.start();
  await browser.next();
  await own.stop();
  own.variables = { ITEMWISE_API_KEY: "another" };
  await own.start();
  await expect(browser.next()).rejects.toMatchObject({ status: 401 });
});

test("a learner's tokens share one allowance of calls, which is not another learner's or the server's", async () => {
  const bank = await server.bank({ shards: 1 }, [question]);
  const path = `/v1/banks/${bank.name}/next`;
  const tokens = await Promise.all(["u", "u", "v"].map(async (learner) => (await bank.token({ learner })).token));
  const started = Date.now();
  const replies = await Promise.all(
    Array.from({ length: 200 }, (_, n) => server.call("POST", path, {}, tokens[n % 2])),
  );
  const served = replies.filter(({ status }) => status === 200).length;
  expect(served).toBeGreaterThanOrEqual(60);
  expect(served).toBeLessThanOrEqual(61 + (Date.now() - started) / 1000);
  const refused = replies.filter(({ status }) => status === 429);
  expect([served + refused.length, refused[0].headers.get("retry-after")]).toEqual([200, "1"]);
  expect((await server.call("POST", path, {}, tokens[2])).status).toBe(200);
  await bank.next({ learner: "u" });
  await server.client(tokens[0], 3).bank(bank.name).next();
});

test("a token's body has room for the longest answer, and little more", async () => {
  const bank = await server.bank({}, [{ id: "typed", answer: "x" }]);
  const { token } = await bank.token({ learner: "u" });
  const next = (body: unknown) => server.call("POST", `/v1/banks/${bank.name}/next`, body, token);
  await next({});
  expect((await next({ response: { id: "1", item: "typed", answer: "\u0001".repeat(4000) } })).status).toBe(200);
  expect(await next(`{}${" ".repeat(70_000)}`)).toMatchObject({
    status: 413,
    body: { detail: expect.stringContaining("64 KiB") },
  });
});

test("an address that guesses at keys is told nothing more, and nobody else is locked out", async () => {
  const bank = await server.bank();
  const { key } = await server.client().createKey({ bank: bank.name, scope: "read" });
  // As a proxy on this machine would pass them on. The first hop is the caller's own word.
  const from = async (address: string, key: string) =>
    (await server.call("GET", "/v1/banks", undefined, key, { "x-forwarded-for": `${Math.random()}, ${address}` }))
      .status;
  const [guesser, operator, stranger] = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
  expect(await from(operator, ADMIN_KEY)).toBe(200);
  for (const address of [guesser, operator]) {
    const statuses = [];
    for (let guess = 0; guess < 30; guess++) statuses.push(await from(address, `guess-${guess}`));
    expect(statuses).toEqual([...Array(20).fill(401), ...Array(10).fill(429)]);
  }
  expect(await from(guesser, ADMIN_KEY)).toBe(429);
  expect([await from(guesser, key), await from(operator, ADMIN_KEY)]).toEqual([200, 200]);

  for (let repeat = 0; repeat < 30; repeat++) expect(await from(stranger, "an old key")).toBe(401);
  expect(await from(stranger, ADMIN_KEY)).toBe(200);
});
