import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { all, numberedItems, refitted, settled, useServer } from "../support/server.ts";

const server = useServer();
const files = scratch();

test("an erased learner is gone from every list, items keep the evidence, and a replay does not bring them back", async () => {
  const bank = await server.bank({ mode: "assessment", shards: 1 }, numberedItems(5));
  const responses = Array.from({ length: 200 }, (_, n) => ({
    id: `event-${n}`,
    at: new Date(1e12 + n).toISOString(),
    learner: n % 2 ? "ada@example.org" : "other",
    item: `i${n % 5}`,
    score: 1,
  }));
  await bank.next({ learner: "ada@example.org", session: "exam" });
  for (let start = 0; start < 200; start += 30) await bank.respond(responses.slice(start, start + 30));
  await bank.erase("ada@example.org");

  await expect(bank.learner("ada@example.org")).rejects.toMatchObject({ status: 404 });
  await expect(bank.session("ada@example.org", "exam")).rejects.toMatchObject({ status: 404 });
  expect(await bank.respond(responses)).toMatchObject({ accepted: 0, duplicates: 200 });
  expect(await bank.respond(responses.map(({ id: _, ...rest }) => rest))).toMatchObject({
    accepted: 0,
    duplicates: 200,
  });
  expect(await settled(bank)).toMatchObject({ learners: 1, responses: 200 });
  expect(await all(bank.responses())).toEqual(responses.filter(({ learner }) => learner === "other"));
  expect((await all(bank.learners())).map(({ learner }) => learner)).toEqual(["other"]);
  expect((await bank.item("i0")).responses).toBe(40);

  await bank.respond({ id: "new", learner: "ada@example.org", item: "i0", score: 1 });
  expect(await bank.learner("ada@example.org")).toMatchObject({ responses: 1, sessions: [] });
});

test.each(["practice", "assessment"] as const)(
  "in %s, no earlier call or token brings an erased learner back",
  async (mode) => {
    const bank = await server.bank(
      { mode },
      numberedItems(5, () => ({ answer: "x" })),
    );
    const browser = async () => server.client((await bank.token({ learner: "ada" })).token).bank(bank.name);
    const old = await browser();
    const first = { learner: "ada" };
    const second = { ...first, response: { id: "1", item: (await bank.next(first)).items[0].id, answer: "x" } };
    await bank.next(second);
    await bank.erase("ada");

    for (const request of [first, second, { ...second, session: "another" }]) {
      const { status } = await server.call("POST", `/v1/banks/${bank.name}/next`, request);
      expect(status).toBe(mode === "practice" ? 200 : 409);
    }
    await expect(old.next()).rejects.toMatchObject({ status: 401 });
    await expect(old.respond(second.response as never)).rejects.toMatchObject({ status: 401 });
    expect(await settled(bank)).toMatchObject({ learners: 0, responses: 1 });

    await (await browser()).next();
    expect(await bank.learner("ada")).toMatchObject({ responses: 0 });
    await expect(old.next()).rejects.toMatchObject({ status: 401 });
  },
);

test("erasing a learner who never came ends their token, and a new test can still be started for an erased one", async () => {
  const bank = await server.bank({ mode: "assessment" }, numberedItems(5));
  const { token } = await bank.token({ learner: "ada" });
  await bank.erase("ada");
  await expect(server.client(token).bank(bank.name).next()).rejects.toMatchObject({ status: 401 });
  await bank.next({ learner: "ada", session: "first" });
  await bank.erase("ada");
  await expect(bank.next({ learner: "ada", session: "first" })).rejects.toMatchObject({ status: 409 });
  await bank.next({ learner: "ada", session: "second" });
  expect((await bank.learner("ada")).sessions).toEqual(["second"]);
});

test("items keep the evidence of erased learners through a change of key, and in a restored bank", async () => {
  const options = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));
  const bank = await server.bank({ shards: 1 }, [
    ...["moved before", "moved after"].map((id) => ({ id, options, answer: "A" })),
    { id: "widened", answer: "colour" },
  ]);
  const learners = Array.from({ length: 20 }, (_, n) => `u${n}`);
  const answers = (id: string) =>
    learners.flatMap((learner, n) => [
      ...["moved before", "moved after"].map((item) => ({ learner, item, id, answer: n < 18 ? "B" : "A" })),
      { learner, item: "widened", id, answer: n < 18 ? "colour" : "hue" },
    ]);
  await bank.respond([...answers("1"), ...answers("2")]);
  await bank.change("moved before", { answer: "B" });
  await settled(bank);
  await bank.respond(answers("3"));
  for (const learner of learners.slice(0, 15)) await bank.erase(learner);
  await bank.submit([
    { id: "moved after", answer: "B" },
    { id: "widened", also_accept: ["color"] },
  ]);

  async function estimates(one: typeof bank) {
    await one.recalibrate();
    await refitted(one);
    return (await all(one.items())).map(({ id, responses, level }) => [id, responses, level]);
  }
  const expected = ["moved before", "moved after", "widened"].map((id) => [id, 60, "easy"]);
  expect(await estimates(bank)).toEqual(expected);
  await itemwise(["backup", files.path("erased.gz"), "--bank", bank.name], { env: server.env });
  await itemwise(["restore", files.path("erased.gz"), "--bank", "after-erasure"], { env: server.env });
  expect(await estimates(server.client().bank("after-erasure"))).toEqual(expected);
});
