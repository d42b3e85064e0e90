import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { numberedItems, useServer } from "../support/server.ts";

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
    learner: (await bank.token({ learner: "u" })).token,
  };
  const admitted: Record<string, string[]> = {
    admin: [],
    write: ["write"],
    read: ["read", "write"],
    learner: ["write", "learner"],
  };
  const strangers = [await key(other.name, "write"), (await other.token({ learner: "u" })).token];
  const { paths } = (await server.call("GET", "/openapi.json", undefined, null)).body;
  expect(Object.keys(paths).length).toBeGreaterThan(10);

  for (const [template, operations] of Object.entries<any>(paths)) {
    for (const [verb, { "x-access": access }] of Object.entries<any>(operations)) {
      const path = template.replace("{bank}", bank.name).replace(/\{\w+\}/g, "u");
      const status = async (key: string | null) =>
        (await server.call(verb.toUpperCase(), path, verb === "get" ? undefined : {}, key)).status;
      const label = `${verb} ${template}`;
      if (verb !== "get") expect(access, label).not.toBe("read");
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
