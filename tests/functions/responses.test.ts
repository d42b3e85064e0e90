import { expect, test } from "vitest";
import { LIMITS } from "../../src/records/limits.ts";
import { all, numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
const response = (fields = {}) => ({ id: "e1", learner: "u", item: "q", score: 1, ...fields });

test("a retried batch is counted once", async () => {
  const bank = await server.bank();
  const batch = Array.from({ length: 300 }, (_, n) =>
    response({ id: `e${n}`, learner: `u${n % 7}`, item: `q${n % 3}` }),
  );
  expect(await bank.respond(batch)).toEqual({ accepted: 300, duplicates: 0, rejected: [] });
  expect(await bank.respond(batch)).toEqual({ accepted: 0, duplicates: 300, rejected: [] });
  expect(await settled(bank)).toMatchObject({ responses: 300, learners: 7, items: 3 });
  expect((await all(bank.items())).map((item) => item.responses)).toEqual([100, 100, 100]);
});

test("a duplicate or a bad response never sinks the others, and the reply says which and why", async () => {
  const bank = await server.bank();
  const { body } = await server.call("POST", `/v1/banks/${bank.name}/responses`, [
    response(),
    response(),
    response({ id: "e2", score: 7 }),
    response({ id: undefined }),
    null,
    response({ id: "e3", score: undefined }),
    response({ id: "e4", score: undefined, marks: 3 }),
    response({ id: "e5", at: "yesterday" }),
    response({ id: "e6", learner: "v" }),
  ]);
  expect(body).toMatchObject({ accepted: 2, duplicates: 1 });
  expect(body.rejected).toEqual([
    { index: 2, detail: expect.stringMatching(/score.*0 to 1.*max_marks/) },
    { index: 3, detail: expect.stringContaining("an id or an at") },
    { index: 4, detail: "must be an object." },
    { index: 5, detail: expect.stringContaining("no outcome") },
    { index: 6, detail: expect.stringContaining("max_marks") },
    { index: 7, detail: expect.stringMatching(/^at: /) },
  ]);
});

test("the same learner, item and id with another outcome is a conflict, and the first stands", async () => {
  const bank = await server.bank();
  await bank.respond(response());
  expect((await bank.respond(response({ score: 0 }))).rejected[0].detail).toContain("conflict");
  expect(await bank.respond(response({ score: undefined, correct: true }))).toMatchObject({ duplicates: 1 });
  expect(await all(bank.responses())).toEqual([response()]);
});

test("sub-questions that share an event id each count once", async () => {
  const bank = await server.bank();
  expect(await bank.respond([response({ item: "a" }), response({ item: "b" })])).toMatchObject({ accepted: 2 });
});

test("a response with no id matches a stored one at the same instant, however that is spelled", async () => {
  const bank = await server.bank();
  await bank.respond(response({ at: "2027-01-02T10:00:00Z" }));
  expect(await bank.respond(response({ id: undefined, at: "2027-01-02T11:00:00.000+01:00" }))).toMatchObject({
    duplicates: 1,
  });
  expect(await bank.respond(response({ id: undefined, at: "2027-01-02T10:00:01Z" }))).toMatchObject({ accepted: 1 });
});

test("ids that look alike or special stay distinct and come back as given", async () => {
  const ids = [
    "007",
    "7",
    "1e3",
    "1000",
    "__proto__",
    "constructor",
    "https://a.example/q?x=1#y",
    "a@b.example",
    "問題",
    "50%",
    "%41",
    "A",
    " a",
    "a\u0000b",
  ];
  const bank = await server.bank(
    {},
    ids.map((id) => ({ id, topics: [id] })),
  );
  await bank.respond(ids.map((id) => response({ learner: id, item: id })));
  expect(await settled(bank)).toMatchObject({ items: ids.length, learners: ids.length });
  for (const id of ids) {
    expect(await bank.item(id)).toMatchObject({ id, responses: 1 });
    expect(await bank.learner(id)).toMatchObject({ learner: id, responses: 1 });
    expect((await bank.next({ learner: id, topics: [id] })).items[0].id).toBe(id);
  }
  await server.stop();
  await server.start();
  expect((await all(bank.items())).map(({ id }) => id)).toEqual(ids);
  expect((await all(bank.learners())).map(({ learner }) => learner).sort()).toEqual(ids.toSorted());
});

test("one answer, all right and all wrong give finite estimates with a wide sd", async () => {
  const bank = await server.bank();
  await bank.respond([
    response({ learner: "once", item: "once" }),
    ...[0, 1, 2].flatMap((n) => [
      response({ learner: "right", item: `r${n}` }),
      response({ learner: "wrong", item: `w${n}`, score: 0 }),
    ]),
  ]);
  await settled(bank);
  const beliefs = [
    ...(await all(bank.items())).map((item) => item.difficulty),
    ...(await all(bank.learners())).map((learner) => learner.ability),
  ];
  expect(beliefs).toHaveLength(10);
  for (const { mean, sd } of beliefs) {
    expect(Math.abs(mean)).toBeLessThan(3);
    expect(sd).toBeGreaterThan(0.5);
  }
});

test("an odd time never drops the outcome", async () => {
  const bank = await server.bank();
  const times = [0, -5, undefined, 3 * 86_400_000, 1e300, 1e-300];
  await bank.respond(times.map((time_ms, n) => response({ learner: `u${n}`, score: 0, time_ms })));
  await settled(bank);
  const item = await bank.item("q");
  expect(item.responses).toBe(times.length);
  expect(item.difficulty.mean).toBeGreaterThan(0.3);
});

test("an omission and a wrong answer under negative marking both score nothing", async () => {
  const bank = await server.bank({ mode: "assessment" });
  const marking = { score: undefined, max_marks: 3, min_marks: -1 };
  await bank.respond([
    response({ ...marking, learner: "a", item: "omitted", omitted: true }),
    response({ ...marking, learner: "b", item: "wrong", marks: -1 }),
    response({ ...marking, learner: "c", item: "right", marks: 3 }),
  ]);
  const [omitted, wrong, right] = await Promise.all(
    ["a", "b", "c"].map(async (id) => (await bank.learner(id)).ability.mean),
  );
  expect(omitted).toBeCloseTo(wrong, 6);
  expect(right).toBeGreaterThan(wrong + 0.3);
});

test("a learner's ten thousand responses stay finite, and each is still known as a duplicate after a restart", async () => {
  const bank = await server.bank();
  const batch = Array.from({ length: 10_000 }, (_, n) =>
    response({ id: `e${n}`, item: n % 2 ? "drilled" : `q${n % 900}`, score: n % 3 ? 1 : 0 }),
  );
  expect(await bank.respond(batch)).toMatchObject({ accepted: 10_000 });
  await server.stop();
  await server.start();
  expect(await bank.respond(batch)).toMatchObject({ accepted: 0, duplicates: 10_000 });
  const { ability, responses } = await bank.learner("u");
  expect(responses).toBe(10_000);
  expect(Math.abs(ability.mean)).toBeLessThan(5);
  expect(ability.sd).toBeGreaterThan(0);
});

test("a response to an unknown item is measured, but the item is served only once submitted or named", async () => {
  const bank = await server.bank();
  await bank.respond(response({ topic: "algebra" }));
  await settled(bank);
  expect(await bank.item("q")).toMatchObject({ submitted: false, responses: 1, topics: ["algebra"] });
  expect(await bank.next({ learner: "v" })).toMatchObject({ items: [], done: true, reason: "bank_used_up" });
  expect((await bank.next({ learner: "v", candidates: ["q"] })).items[0].id).toBe("q");
  await bank.submit({ id: "q" });
  expect((await bank.next({ learner: "v" })).items[0].id).toBe("q");
});

test("responses reach the estimates that next uses with nobody reading the bank", async () => {
  const bank = await server.bank({}, numberedItems(1));
  const chance = async (learner: string) => (await bank.next({ learner })).items[0].p_correct!;
  const before = await chance("first");
  await bank.respond(Array.from({ length: 30 }, (_, n) => response({ learner: `u${n}`, item: "i0", score: 0 })));
  await expect.poll(() => chance("first")).toBeLessThan(before - 0.2);
});

test("pages of any size give every response and learner once, each learner's responses in order", async () => {
  const bank = await server.bank();
  const batch = Array.from({ length: 40 }, (_, n) => response({ id: `${n}`, learner: `u${n % 9}` }));
  await bank.respond(batch);
  for (const [list, count] of [
    ["responses", 40],
    ["learners", 9],
  ] as const) {
    for (const limit of [1, 3, 1000]) {
      const found = [];
      for (let cursor = ""; cursor !== null;) {
        const { body } = await server.call("GET", `/v1/banks/${bank.name}/${list}?limit=${limit}&cursor=${cursor}`);
        expect(body[list].length).toBeLessThanOrEqual(limit);
        found.push(...body[list]);
        cursor = body.cursor;
      }
      expect(found).toHaveLength(count);
      if (list === "responses")
        expect(found.filter(({ learner }) => learner === "u2")).toEqual(
          batch.filter(({ learner }) => learner === "u2"),
        );
    }
  }
});

test("input past a limit is refused with its cause", async () => {
  const path = `/v1/banks/${(await server.bank()).name}`;
  const refusals = [
    [413, /1001 records/, "responses", Array.from({ length: LIMITS.batch + 1 }, () => response())],
    [413, /16 MiB/, "responses", " ".repeat(LIMITS.bodyBytes + 1)],
    [422, /^id: .*512/, "items", { id: "x".repeat(LIMITS.idLength + 1) }],
    [422, /^1\.stem: /, "items", [{ id: "a" }, { id: "b", stem: "x".repeat(LIMITS.textLength + 1) }]],
    [
      413,
      /traces/,
      "items",
      { id: "a", traces: Array.from({ length: 5 }, () => ({ text: "x".repeat(LIMITS.traceLength) })) },
    ],
    [400, /not JSON/, "items", "{"],
  ] as const;
  for (const [status, detail, route, body] of refusals) {
    const reply = await server.call("POST", `${path}/${route}`, body);
    expect(reply.body).toMatchObject({ status, detail: expect.stringMatching(detail) });
    expect(reply.headers.get("content-type")).toBe("application/problem+json");
  }
  expect((await server.call("GET", path)).body).toMatchObject({ items: 0, responses: 0 });
});

test("a batch of the longest answers is stored whole", async () => {
  const bank = await server.bank({ shards: 1 });
  const answer = "語".repeat(LIMITS.answerLength);
  expect(await bank.respond(Array.from({ length: 400 }, (_, n) => response({ id: `e${n}`, answer })))).toMatchObject({
    accepted: 400,
  });
  expect((await all(bank.responses())).filter((stored) => stored.answer === answer)).toHaveLength(400);
});
