import { describe, expect, test } from "vitest";
import { ADMIN_KEY, all, useServer } from "../support/server.ts";

const server = useServer();
const UUID = /^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/;

describe("xAPI", () => {
  const definition = {
    description: { en: "2 + 2?" },
    interactionType: "choice",
    choices: [{ id: "four" }, { id: "five" }],
    correctResponsesPattern: ["four"],
  };
  const statement = (fields: object = {}) => ({
    actor: { account: { homePage: "https://lms.example", name: "42" } },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "https://lms.example/q1", definition },
    result: { success: true, response: "four" },
    ...fields,
  });
  /** A request as a log forwarder sends it. */
  const forward = (bank: { name: string }, method: string, path: string, body?: unknown, headers = {}) =>
    server.call(method, `/v1/banks/${bank.name}/xapi/${path}`, body, null, {
      authorization: `Basic ${btoa(`lms:${ADMIN_KEY}`)}`,
      "x-experience-api-version": "1.0.0",
      ...headers,
    });
  const counts = ({ headers }: { headers: Headers }) =>
    ["accepted", "duplicates", "skipped", "rejected"].map((name) => Number(headers.get(`itemwise-${name}`)));

  test("a batch gets its ids back in order, and its retry counts nothing, even with no id or timestamp", async () => {
    const bank = await server.bank();
    const batch = [
      statement(),
      statement({ id: "11111111-1111-4111-8111-111111111111" }),
      statement({ timestamp: "2024-03-05T10:00:00Z" }),
      statement({ verb: { id: "http://adlnet.gov/expapi/verbs/experienced" } }),
      statement({ timestamp: "星期二" }),
    ];
    const first = await forward(bank, "POST", "statements", batch);
    expect(first).toMatchObject({
      status: 200,
      body: [UUID, /^1{8}/, UUID, UUID, UUID].map((id) => expect.stringMatching(id)),
    });
    expect(counts(first)).toEqual([3, 0, 1, 1]);
    expect(JSON.parse(first.headers.get("itemwise-reasons")!)).toEqual({
      skipped: [{ reason: "not an answer to a question", count: 1 }],
      rejected: [{ index: 4, detail: expect.stringContaining('timestamp is "星期二"') }],
    });
    const again = await forward(bank, "POST", "statements", batch);
    expect([again.body, counts(again)]).toEqual([first.body, [0, 3, 1, 1]]);
    expect((await bank.status()).responses).toBe(3);
  });

  test("a statement nested past any stack is no server error", async () => {
    const deep = JSON.stringify(statement({ context: "DEEP" })).replace(
      '"DEEP"',
      "[".repeat(50_000) + "]".repeat(50_000),
    );
    expect(counts(await forward(await server.bank(), "POST", "statements", deep))).toEqual([1, 0, 0, 0]);
  });

  test("PUT stores a statement under its id, and another outcome under that id is a conflict", async () => {
    const bank = await server.bank();
    const put = async (body: unknown, query = "?statementId=s1") =>
      (await forward(bank, "PUT", `statements${query}`, body)).status;
    expect([await put(statement()), await put(statement({ id: "s1" }))]).toEqual([204, 204]);
    expect(await put(statement({ result: { success: false } }))).toBe(409);
    expect([await put(statement(), ""), await put(statement({ id: "s2" })), await put([]), await put({})]).toEqual([
      400, 400, 400, 400,
    ]);
    expect(await all(bank.responses())).toMatchObject([{ id: "s1", learner: "42", correct: true }]);
  });

  test("every reply names its version, refusals included", async () => {
    const bank = await server.bank();
    const replies = [
      await forward(bank, "GET", "about"),
      await forward(bank, "POST", "statements", [], { "x-experience-api-version": "2.0.0" }),
      await forward(bank, "POST", "statements", [], { "x-experience-api-version": "0.95" }),
      await forward(bank, "POST", "statements", [], { authorization: `Basic ${btoa("lms:wrong")}` }),
    ];
    expect(replies.map(({ status, headers }) => `${status} ${headers.get("x-experience-api-version")}`)).toEqual([
      "200 1.0.3",
      "200 2.0.0",
      "400 1.0.3",
      "401 1.0.3",
    ]);
  });

  test("an item that statements describe is served, and never overwrites or revives a submitted one", async () => {
    const bank = await server.bank({}, [{ id: "mine", stem: "As written", retired: true }]);
    await forward(bank, "POST", "statements", [statement(), statement({ object: { id: "mine", definition } })]);
    expect(await bank.item("mine")).toMatchObject({ stem: "As written", retired: true });
    await expect
      .poll(async () => (await bank.next({ learner: "new" })).items)
      .toMatchObject([{ id: "https://lms.example/q1" }]);
    expect(await bank.item("https://lms.example/q1")).toMatchObject({ stem: "2 + 2?", answer: "four" });
  });

  test("a backlog is taken in one request, up to a limit", async () => {
    const bank = await server.bank();
    const backlog = Array.from({ length: 2500 }, (_, index) => statement({ id: `s${index}` }));
    backlog[2400] = statement({ id: "s0", result: { success: false } });
    const reply = await forward(bank, "POST", "statements", backlog);
    expect(counts(reply)).toEqual([2499, 0, 0, 1]);
    expect(reply.headers.get("itemwise-reasons")).toContain('"index":2400');
    expect((await forward(bank, "POST", "statements", Array(10_001).fill({}))).status).toBe(413);
  });
});

test("a Caliper envelope's item grades count once, and its other events are accounted for", async () => {
  const bank = await server.bank();
  const grade = {
    type: "GradeEvent",
    eventTime: "2024-03-05T12:00:00.000Z",
    object: { id: "attempt-1", assignee: "u", assignable: { id: "q", type: "AssessmentItem" } },
    generated: { scoreGiven: 3, maxScore: 4 },
  };
  const send = (data: unknown[]) => server.call("POST", `/v1/banks/${bank.name}/caliper`, { sensor: "s", data });
  expect((await send([{ type: "SessionEvent" }, grade, 7])).body).toMatchObject({
    accepted: 1,
    skipped: [{ count: 1 }],
    rejected: [{ index: 2 }],
  });
  expect((await send([grade])).body).toMatchObject({ accepted: 0, duplicates: 1 });
  expect((await send([7])).status).toBe(400);
  expect(await all(bank.responses())).toMatchObject([{ learner: "u", item: "q", marks: 3, max_marks: 4 }]);
});
