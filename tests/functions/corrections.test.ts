import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import type { BankClient, Item, LearnerResponse } from "../../src/client/index.ts";
import { itemwise } from "../support/cli.ts";
import { all, numberedItems, refitted, settled, useServer } from "../support/server.ts";

const server = useServer();
const options = ["A", "B", "C"].map((key) => ({ key, text: `option ${key}` }));
const Q: Item = { id: "q", options, answer: "A" };
const scores = async (bank: BankClient, filter = {}) =>
  Object.fromEntries((await all(bank.responses(filter))).map((one) => [one.learner, one.void ? "void" : one.score]));

/** Sits a test of the bank's items, and sends this outcome for each. */
async function sit(bank: BankClient, learner: string, outcome: Partial<LearnerResponse>, session = "final") {
  let reply = await bank.next({ learner, session });
  while (!reply.done)
    reply = await bank.next({ learner, session, response: { id: "1", item: reply.items[0].id, ...outcome } });
}

test("a replaced outcome stands at once, in its place, and the item follows", async () => {
  const bank = await server.bank({}, [Q]);
  const first = { id: "1", learner: "ann", item: "q", answer: "B", time_ms: 9000, at: "2027-01-01T10:00:00Z" };
  await bank.respond([first, { id: "2", learner: "ann", item: "q", score: 0 }]);
  const mended = { id: "1", learner: "ann", item: "q", answer: "A" };
  expect((await bank.respond(mended)).rejected).toHaveLength(1);
  expect(await bank.respond([mended, mended], { replace: true })).toMatchObject({ replaced: 1, duplicates: 1 });
  expect(await all(bank.responses())).toMatchObject([{ ...first, answer: "A", score: 1 }, { id: "2" }]);
  expect((await bank.respond(mended)).duplicates).toBe(1);
  expect((await refitted(bank)).responses).toBe(2);
  expect(await bank.item("q")).toMatchObject({ responses: 2, choices: [{ count: 1 }, { count: 0 }, { count: 0 }] });
  const { token } = await bank.token({ learner: "ann" });
  expect((await server.call("POST", `/v1/banks/${bank.name}/responses?replace=true`, mended, token)).status).toBe(403);
});

test("a void response stops counting, stays void when it is sent again, and returns with replace", async () => {
  const bank = await server.bank({}, numberedItems(40));
  const sent = numberedItems(40).map(({ id }, index) => ({ id: "1", learner: "u", item: id, score: index % 2 }));
  await bank.respond(sent);
  const before = (await refitted(bank), await bank.learner("u"));
  const right = sent.filter(({ score }) => score === 1);
  const receipt = await bank.void([...right, right[0], { ...right[0], id: "2" }, { learner: "u", item: "i0" }]);
  expect(receipt).toMatchObject({ voided: 20, duplicates: 1, rejected: [{ index: 21 }, { index: 22 }] });
  expect((await bank.respond(right)).duplicates).toBe(20);
  expect([(await bank.status()).responses, (await bank.learner("u")).responses]).toEqual([20, 20]);
  expect((await all(bank.responses())).filter((one) => one.void)).toHaveLength(20);
  await refitted(bank);
  expect((await bank.item("i1")).responses).toBe(0);
  expect((await bank.history("i1")).success).toEqual([]);
  expect((await bank.respond(right, { replace: true })).replaced).toBe(20);
  expect((await refitted(bank)).responses).toBe(40);
  expect((await bank.learner("u")).ability.mean).toBeCloseTo(before.ability.mean, 1);
});

test("an xAPI voiding statement voids the answer that it names", async () => {
  const bank = await server.bank();
  const post = (body: unknown) => server.call("POST", `/v1/banks/${bank.name}/xapi/statements`, body);
  const verb = (name: string) => ({ id: `http://adlnet.gov/expapi/verbs/${name}` });
  const answer = (name: string) => ({
    id: crypto.randomUUID(),
    actor: { mbox: `mailto:${name}` },
    verb: verb("answered"),
    object: { id: "q" },
    result: { success: true },
  });
  const voiding = (id: string) => ({
    actor: { mbox: "mailto:teacher" },
    verb: verb("voided"),
    object: { objectType: "StatementRef", id },
  });
  const [ann, bo, cy] = ["ann", "bo", "cy"].map(answer);
  await post([ann, bo]);
  const { headers } = await post([voiding(ann.id), voiding(cy.id), cy, voiding(crypto.randomUUID()), ann]);
  expect(["accepted", "duplicates", "skipped"].map((count) => headers.get(`itemwise-${count}`))).toEqual([
    "3",
    "1",
    "1",
  ]);
  expect((await all(bank.responses())).filter((one) => !one.void)).toMatchObject([{ learner: "bo" }]);
});

test("a key that is put back or widened loses no score, no half mark and no pass", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { max_items: 1, cut: 0 } }, [
    { ...Q, parameters: { b: 0 } },
  ]);
  await sit(bank, "ready", { score: 1 });
  await sit(bank, "half", { score: 0.5, answer: "C" });
  await sit(bank, "chose", { answer: "C" });
  const results = await all(bank.sessions());
  expect((await bank.session("ready", "final")).decision).toBe("pass");

  await bank.change("q", { answer: "B" });
  await refitted(bank);
  expect(await scores(bank)).toEqual({ ready: "void", half: 0.5, chose: 0 });
  await bank.change("q", { answer: "A" });
  await refitted(bank);
  expect(await scores(bank)).toEqual({ ready: 1, half: 0.5, chose: 0 });
  expect(await all(bank.sessions())).toEqual(results);
  await bank.change("q", { also_accept: ["C"] });
  await refitted(bank);
  expect(await scores(bank)).toEqual({ ready: 1, half: 0.5, chose: 1 });
  expect((await bank.item("q")).responses).toBe(3);
});

test("a removed item goes with its responses, and its id can be used for another question", async () => {
  const bank = await server.bank({}, [Q, { id: "r" }]);
  await bank.respond(["q", "r"].map((item) => ({ id: "1", learner: "u", item, score: 1 })));
  await bank.remove("q");
  expect(await bank.status()).toMatchObject({ items: 1, responses: 1 });
  expect((await all(bank.items())).map(({ id }) => id)).toEqual(["r"]);
  expect([(await bank.search()).total, (await bank.search({ status: "retired" })).total]).toEqual([1, 0]);
  await expect(bank.item("q")).rejects.toMatchObject({ status: 404 });
  expect((await bank.next({ learner: "v", count: 5 })).items.map(({ id }) => id)).toEqual(["r"]);

  expect((await bank.respond({ id: "1", learner: "u", item: "q", score: 0 })).accepted).toBe(1);
  await bank.submit({ id: "q", answer: "seven" });
  await refitted(bank);
  expect(await bank.item("q")).toMatchObject({ responses: 1, choices: [] });
  expect(await scores(bank, { item: "q" })).toEqual({ u: 0 });
});

test("responses are listed by learner and by item, and an unknown filter is refused", async () => {
  const bank = await server.bank();
  await bank.respond(
    Array.from({ length: 3300 }, (_, n) => ({ id: `${n}`, learner: `u${n % 3}`, item: `i${n % 2}`, score: 1 })),
  );
  const ids = async (filter: object) => (await all(bank.responses(filter))).map(({ id }) => Number(id));
  const every = (step: number, first: number) => Array.from({ length: 3300 / step }, (_, n) => first + n * step);
  expect(await ids({ learner: "u1" })).toEqual(every(3, 1));
  expect((await ids({ item: "i1" })).sort((a, b) => a - b)).toEqual(every(2, 1));
  expect(await ids({ learner: "u1", item: "i0" })).toEqual(every(6, 4));
  expect([await ids({ learner: "nobody" }), await ids({ item: "none" })]).toEqual([[], []]);
  const { status, body } = await server.call("GET", `/v1/banks/${bank.name}/responses?student=u1`);
  expect([status, body.detail]).toEqual([422, expect.stringContaining('"student"')]);
});

test.each([1, 16])("a merge in %i shards counts nothing twice, and keeps tests", async (shards) => {
  const bank = await server.bank({ shards, mode: "assessment", stop: { max_items: 1 } }, [Q]);
  await sit(bank, "old", { answer: "A" });
  await sit(bank, "new", { answer: "B" });
  const many = Array.from({ length: 700 }, (_, n) => ({
    id: `r${n}`,
    learner: "old",
    item: `i${n % 9}`,
    score: n % 2,
  }));
  await bank.respond([...many, { ...many[0], learner: "new" }]);
  await bank.void(many[1]);
  const { score } = await bank.session("old", "final");

  expect(await bank.merge("new", "old")).toMatchObject({ moved: 700, duplicates: 1, responses: 701 });
  expect(await bank.merge("new", "old")).toMatchObject({ moved: 0, responses: 701 });
  expect((await bank.respond(many)).accepted).toBe(0);
  expect(await settled(bank)).toMatchObject({ learners: 1, responses: 701 });
  const [moved] = (await bank.learner("new")).sessions.filter((name) => name !== "final");
  expect(await bank.session("new", moved)).toMatchObject({ score, items: [{ answer: "A", score: 1 }] });
  await refitted(bank);
  expect((await all(bank.items())).reduce((sum, { responses }) => sum + responses, 0)).toBe(701);
  await bank.change("q", { answer: "C" });
  expect((await bank.session("new", moved)).items[0].score).toBe(0);
});

test("a correction outlives a kill, and erasure reaches every version of a response", async () => {
  const bank = await server.bank({}, [{ id: "q", answer: "x" }]);
  const answer = (learner: string, text: string) => ({ id: "1", learner, item: "q", answer: text });
  await bank.respond([answer("u", "first-secret"), answer("v", "x"), answer("w", "x")]);
  await refitted(bank);
  await bank.respond(answer("u", "second-secret"), { replace: true });
  await bank.void([answer("u", ""), answer("v", "")]);
  await server.stop("SIGKILL");
  await server.start();
  expect((await refitted(bank)).responses).toBe(1);
  expect([(await bank.item("q")).responses, (await bank.learner("v")).responses]).toEqual([1, 0]);

  await bank.erase("u");
  await bank.recalibrate();
  await refitted(bank);
  expect((await bank.item("q")).responses).toBe(1);
  const backup = join(server.data, "backup.gz");
  await itemwise(["backup", backup, "--bank", bank.name], { env: server.env });
  expect(String(gunzipSync(readFileSync(backup)))).not.toContain("-secret");
});
