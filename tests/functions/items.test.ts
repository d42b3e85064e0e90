import { expect, test } from "vitest";
import { all, numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
const options = (...texts: string[]) => texts.map((text, index) => ({ key: "ABCD"[index], text }));
const choice = { id: "q", stem: "What is 3/4 of 20?", options: options("15", "12", "5"), answer: "A" };
const answers = (count: number, fields: object, prefix = "u") =>
  Array.from({ length: count }, (_, n) => ({ id: "1", learner: `${prefix}${n}`, item: "q", ...fields }));

test("posting again keeps the fields left out, and an unchanged item is no change", async () => {
  const bank = await server.bank({}, [choice]);
  expect(await bank.submit(choice)).toEqual({ created: 0, updated: 0, unchanged: 1 });
  expect(await bank.submit([{ id: "q", topics: ["fractions"] }, { id: "r" }])).toEqual({
    created: 1,
    updated: 1,
    unchanged: 0,
  });
  expect(await bank.item("q")).toMatchObject({
    ...choice,
    topics: ["fractions"],
    responses: 0,
    level: null,
    prior: { source: "default" },
  });
  expect(await bank.change("q", { topics: null })).not.toHaveProperty("topics");
});

test("options that share a key are refused, and the batch leaves nothing behind", async () => {
  const bank = await server.bank();
  await expect(
    bank.submit([
      { id: "fine", topics: ["t"] },
      { ...choice, options: [...choice.options, ...choice.options] },
    ]),
  ).rejects.toThrow(/two share a key/);
  await bank.submit({ id: "later", topics: ["u"] });
  expect((await all(bank.items())).map(({ id }) => id)).toEqual(["later"]);
  expect((await bank.next({ learner: "u", topics: ["u"] })).items[0].id).toBe("later");
});

test.each([
  [choice, "A", 1],
  [choice, "a", 1],
  [choice, "15", 1],
  [choice, "B", 0],
  [{ ...choice, answer: "A,C" }, "C, A", 1],
  [{ ...choice, answer: "A,C" }, "A", 0],
  [{ id: "q", answer: "0.5" }, " .50 ", 1],
  [{ id: "q", answer: "New  York", also_accept: ["NYC"] }, "new york", 1],
  [{ id: "q", answer: "New York", also_accept: ["NYC"] }, "nyc", 1],
  [{ id: "q", answer: "New York" }, "York", 0],
])("%j grades %j as %d", async (item, answer, score) => {
  const bank = await server.bank({}, [item]);
  expect((await bank.next({ learner: "u", response: { item: "q", answer } })).response).toEqual({
    duplicate: false,
    score,
  });
});

test("an answer that cannot be graded is rejected, not marked wrong", async () => {
  const bank = await server.bank({}, [choice, { id: "keyless" }]);
  const { rejected } = await bank.respond([
    { learner: "u", item: "q", answer: "Z" },
    { learner: "u", item: "keyless", answer: "A" },
  ]);
  expect(rejected.map(({ detail }) => detail)).toEqual([
    expect.stringContaining("A, B, C"),
    expect.stringContaining("no key"),
  ]);
});

test("a fixed typo and reordered options keep the calibration, and an answer is graded against the revision served", async () => {
  const bank = await server.bank({}, [choice]);
  await bank.respond([...answers(20, { answer: "A" }), ...answers(10, { score: 1 }, "s")]);
  await settled(bank);
  const before = await bank.item("q");
  await bank.next({ learner: "early" });
  await bank.submit({ id: "q", stem: "What is ¾ of 20?", options: options("12", "five", "15"), answer: "C" });
  await bank.next({ learner: "late" });
  const after = await bank.item("q");
  expect(after.responses).toBe(30);
  expect(after.difficulty.mean).toBeCloseTo(before.difficulty.mean, 1);
  const scoreOf = async (learner: string) =>
    (await bank.next({ learner, response: { item: "q", answer: "A" } })).response!.score;
  expect([await scoreOf("early"), await scoreOf("late")]).toEqual([1, 0]);
  expect((await all(bank.responses())).find(({ learner }) => learner === "early")!.answer).toBe("C");
});

test("a corrected key regrades stored answers, and ready-made scores stop counting", async () => {
  const bank = await server.bank({}, [{ ...choice, answer: "B" }]);
  await bank.respond([
    ...answers(40, { answer: "A" }),
    ...answers(5, { answer: "B" }, "b"),
    ...answers(25, { score: 0 }, "s"),
  ]);
  await settled(bank);
  expect((await bank.item("q")).difficulty.mean).toBeGreaterThan(1);
  await bank.change("q", { answer: "A" });
  expect(await settled(bank)).toMatchObject({ responses: 70 });
  expect(await bank.item("q")).toMatchObject({ responses: 45, level: "easy" });

  await bank.change("q", { answer: "C" });
  await bank.change("q", { answer: "A" });
  await server.stop("SIGKILL");
  await server.start();
  expect(await settled(bank)).toMatchObject({ responses: 70 });
  expect(await bank.item("q")).toMatchObject({ responses: 45, level: "easy" });
});

test("a corrected key with only ready-made scores leaves the item unmeasured", async () => {
  const bank = await server.bank({}, [choice]);
  await bank.respond(answers(25, { score: 0 }));
  await settled(bank);
  await bank.change("q", { answer: "B" });
  await settled(bank);
  expect(await bank.item("q")).toMatchObject({ responses: 0, level: null });
});

test("a deleted item is not served again, even if it is posted again or named", async () => {
  const bank = await server.bank({}, numberedItems(1));
  await bank.next({ learner: "u" });
  await bank.retire("i0");
  await bank.submit({ id: "i0", stem: "Again" });
  expect(await bank.next({ learner: "u" })).toMatchObject({ items: [], done: true });
  expect(await bank.next({ learner: "u", candidates: ["i0"] })).toMatchObject({ items: [], done: true });
  await bank.change("i0", { retired: false });
  expect((await bank.next({ learner: "u" })).items).toHaveLength(1);
});

test("given parameters stay fixed unless they have an sd", async () => {
  const bank = await server.bank({}, [
    { id: "q", parameters: { a: 1.5, b: -0.4, c: 0.2 } },
    { id: "loose", parameters: { b: -0.4, sd: 0.5 } },
  ]);
  await bank.respond([...answers(50, { score: 1 }), ...answers(50, { score: 0, item: "loose" })]);
  await settled(bank);
  expect(await bank.item("q")).toMatchObject({
    difficulty: { mean: -0.4, sd: 0 },
    discrimination: 1.5,
    guessing: 0.2,
    responses: 50,
  });
  expect((await bank.item("loose")).difficulty.mean).toBeGreaterThan(0.5);
});

test("a bank of several pages of items wakes with every edit, whenever it was made", async () => {
  const bank = await server.bank(
    {},
    numberedItems(2500, (n) => ({ topics: [`t${n % 3}`], parameters: n % 2 ? { b: n / 1000 } : undefined })),
  );
  const served = async (id: string) => (await bank.next({ learner: "u", candidates: [id] })).items.length;
  expect(await served("i1500")).toBe(1);
  await bank.change("i1500", { retired: true });
  await bank.change("i999", { parameters: { b: -2 }, topics: ["moved"] });
  for (let restart = 0; restart < 2; restart++) {
    await server.stop("SIGKILL");
    await server.start();
    expect([await served("i1500"), await served("i1501"), await served("i2499")]).toEqual([0, 1, 1]);
    expect((await bank.next({ learner: "v", topics: ["moved"] })).items).toMatchObject([{ id: "i999" }]);
    const difficulties = await Promise.all(["i999", "i1001"].map(async (id) => (await bank.item(id)).difficulty.mean));
    expect(difficulties).toEqual([-2, expect.closeTo(1.001, 5)]);
  }
});
