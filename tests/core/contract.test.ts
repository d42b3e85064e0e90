/** What a bank does, whether it is the library's or a server's. Every test here runs against both. */
import { randomLcg, randomNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import { createBank, type Item, type LearnerResponse, type Settings } from "../../src/core/index.ts";
import { all, numberedItems, refitted, useServer } from "../support/server.ts";

const server = useServer();

interface Opened {
  /** The client, or the library's bank, whose methods have the same names and records. */
  bank: any;
  /** Resolves once the estimates are as they will stay. */
  settle: () => Promise<unknown>;
}

async function inLibrary(settings: Partial<Settings> = {}, items: Item[] = []): Promise<Opened> {
  const bank = createBank(settings, { seed: 1 });
  bank.submit(items);
  return { bank, settle: async () => bank.items() };
}

async function onServer(settings: Partial<Settings> = {}, items: Item[] = []): Promise<Opened> {
  const bank = await server.bank({ shards: 1, ...settings }, items);
  return { bank, settle: () => refitted(bank) };
}

const refusal = async (call: () => unknown) => {
  try {
    await call();
  } catch ({ name, status, message }: any) {
    return { name, status, message };
  }
  throw new Error("The call was not refused.");
};

const OPTIONS = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));
const at = (minutes: number) => new Date(Date.UTC(2026, 8, 1) + 60_000 * minutes).toISOString();
const chance = (ability: number, difficulty: number) => 1 / (1 + Math.exp(difficulty - ability));
const DIFFICULTIES = Array.from({ length: 20 }, (_, item) => (item - 9.5) / 5);

/** A Rasch class, with the ablest last. */
function sortedLog(learners: number): LearnerResponse[] {
  const random = randomLcg(7);
  const abilities = Array.from({ length: learners }, randomNormal.source(random)()).sort((a, b) => a - b);
  return abilities.flatMap((ability, learner) =>
    DIFFICULTIES.map((b, item) => ({
      learner: `u${learner}`,
      item: `i${item}`,
      id: "1",
      correct: random() < chance(ability, b),
    })),
  );
}

describe.each([
  ["the library", inLibrary],
  ["the server", onServer],
])("%s", (_, open) => {
  test("items are created, updated field by field, and saved all or none", async () => {
    const { bank } = await open({}, [{ id: "q1", stem: "One?", topics: ["sums"] }]);
    const saved = await bank.submit([{ id: "q1", answer: "1" }, { id: "q2" }, { id: "q2" }]);
    expect(saved).toEqual({ created: 1, updated: 1, unchanged: 1 });
    const twice = { id: "q4", options: [OPTIONS[0], OPTIONS[0]] };
    expect(await refusal(() => bank.submit([{ id: "q1", answer: "2" }, { id: "q3", topics: ["new"] }, twice]))).toEqual(
      {
        name: "ItemwiseError",
        status: 422,
        message: 'Item "q4", options: two share a key. Give each its own.',
      },
    );
    expect((await all<any>(bank.items())).map(({ id }) => id)).toEqual(["q1", "q2"]);
    expect(await bank.item("q1")).toMatchObject({
      stem: "One?",
      answer: "1",
      topics: ["sums"],
      responses: 0,
      level: null,
    });
    expect((await refusal(() => bank.next({ learner: "u", topics: ["new"] }))).message).toContain("Check its spelling");
    expect(await bank.change("q1", { stem: null })).not.toHaveProperty("stem");
    await bank.retire("q1");
    await bank.submit({ id: "q3" });
    const { items } = await bank.next({ learner: "u", count: 5 });
    expect(items.map(({ id }: Item) => id).sort()).toEqual(["q2", "q3"]);
  });

  test("bad input is refused with the field and the fix", async () => {
    const { bank } = await open({}, [{ id: "q1" }]);
    const cases: [() => unknown, number, string][] = [
      [() => bank.submit([{ id: "a" }, { id: 7 }]), 422, "1.id: must be text, not a number. Put it in quotes."],
      [() => bank.configure({ target: 0.7 }), 422, 'there is no field "target"'],
      [() => bank.configure({ prerequisites: { a: ["b"], b: ["a"] } }), 422, "they form a cycle"],
      [() => bank.next({}), 422, "learner: it is missing. Say whose next item this is."],
      [() => bank.next({ learner: "u", response: { item: "q1" } }), 422, "response: there is no outcome"],
      [() => bank.next({ learner: "u", response: { item: "q1", answer: "4" } }), 422, "has no key to grade it by"],
      [() => bank.predict([{ learner: "u" }]), 422, "pairs.0.item: it is missing."],
      [() => bank.predict([{ learner: "u", item: "q1" }], { at: "today" }), 422, "at: must be a time such as"],
      [() => bank.learner("u"), 404, "This bank has no such learner."],
      [() => bank.item("q2"), 404, 'There is no item "q2" in this bank.'],
      [() => bank.session("u", "spring"), 404, "This learner has no such session."],
    ];
    for (const [call, status, message] of cases)
      expect(await refusal(call)).toMatchObject({ status, message: expect.stringContaining(message) });
  });

  test("a response counts once, and a bad one does not stop the others", async () => {
    const { bank } = await open();
    const first = { learner: "u", item: "q1", id: "r1", correct: true };
    const receipt = await bank.respond([
      first,
      { ...first, id: "r2", score: 7 },
      first,
      { ...first, correct: false },
      { learner: "u", item: "q1", at: at(0), marks: 1, max_marks: 4, colour: "red", hints: null },
      { learner: "u", item: "q1", correct: true },
      { learner: "u", item: "q1", correct: true },
    ]);
    expect(receipt).toEqual({
      accepted: 4,
      duplicates: 1,
      rejected: [
        { index: 1, detail: expect.stringContaining("score: must be from 0 to 1") },
        { index: 3, detail: expect.stringContaining("id: conflict") },
      ],
      ignored: ["colour"],
    });
    expect((await bank.next({ response: first })).response).toEqual({ duplicate: true });
    expect(await bank.learner("u")).toMatchObject({ responses: 4, last_at: at(0) });
    expect(await bank.status()).toMatchObject({ items: 1, learners: 1, responses: 4 });
  });

  test("answers are graded, against the options as they were served", async () => {
    const { bank } = await open({}, [
      { id: "typed", answer: "0.5", tolerance: 0.01 },
      { id: "chosen", stem: "Which?", options: OPTIONS, answer: "B" },
    ]);
    const score = async (item: string, answer: string) =>
      (await bank.next({ learner: "u", response: { item, answer }, candidates: ["typed"] })).response.score;
    expect([await score("typed", " .501 "), await score("typed", "0.6"), await score("chosen", "b")]).toEqual([
      1, 0, 1,
    ]);
    const { items } = await bank.next({ learner: "u", candidates: ["chosen"], content: true });
    expect(items).toMatchObject([{ id: "chosen", stem: "Which?", options: OPTIONS }]);
    expect(items[0]).not.toHaveProperty("answer");
    const swapped = [1, 0, 2].map((from, to) => ({ key: OPTIONS[to].key, text: OPTIONS[from].text }));
    await bank.submit({ id: "chosen", options: swapped, answer: "A" });
    expect([await score("chosen", "B"), await score("chosen", "B")]).toEqual([1, 0]);
  });

  test("a corrected key, a replacement and a void change the estimates and the tests", async () => {
    const { bank, settle } = await open({ mode: "assessment" }, [{ id: "q", options: OPTIONS, answer: "A" }]);
    await bank.next({ learner: "u0" });
    await bank.respond(
      Array.from({ length: 40 }, (_, n) => ({ learner: `u${n}`, item: "q", id: "1", answer: n < 36 ? "B" : "A" })),
    );
    const standing = async () => {
      await settle();
      const { responses, difficulty } = await bank.item("q");
      return [responses, Math.sign(difficulty.mean), (await bank.session("u0", "default")).items[0].score];
    };
    expect(await standing()).toEqual([40, 1, 0]);
    await bank.change("q", { answer: "B" });
    expect(await standing()).toEqual([40, -1, 1]);
    const name = { learner: "u0", item: "q", id: "1" };
    expect(await bank.respond({ ...name, answer: "C" }, { replace: true })).toMatchObject({ replaced: 1 });
    expect(await standing()).toEqual([40, -1, 0]);
    expect(await bank.void([name, name, { ...name, id: "2" }])).toMatchObject({
      voided: 1,
      duplicates: 1,
      rejected: [{ index: 2 }],
    });
    expect(await standing()).toEqual([39, -1, null]);
    expect(await all(bank.responses({ learner: "u0" }))).toMatchObject([{ ...name, answer: "C", void: true }]);
  });

  test("practice serves near the target success rate, and a set in its order", async () => {
    const ladder = numberedItems(200, (item) => ({ parameters: { b: (item - 100) / 25 } }));
    const { bank } = await open({ target_success: 0.8 }, ladder);
    await bank.startLearners([{ learner: "u", ability: { mean: 1, sd: 0.05 } }]);
    const { items } = await bank.next({ learner: "u", count: 10 });
    const truths = items.map(({ id }: Item) => chance(1, ladder[Number(id.slice(1))].parameters!.b!));
    expect(truths.reduce((total: number, p: number) => total + p) / 10).toBeCloseTo(0.8, 0.7);

    await bank.submit([3, 1, 2].map((step) => ({ id: `s${step}`, set: "passage", step, topics: ["reading"] })));
    const set = await bank.next({ learner: "u", topics: ["reading"], count: 3 });
    expect(set.items.map(({ id }: Item) => id)).toEqual(["s1", "s2", "s3"]);
  });

  test("a quota may come before its items, but no test runs while one names no topic", async () => {
    const { bank } = await open({ mode: "assessment", quotas: { algebra: 1, nubmer: 1 } });
    const refused = () => refusal(() => bank.next({ learner: "u" }));
    expect(await refused()).toMatchObject({ status: 422, message: expect.stringMatching(/quotas.*"algebra"/) });
    await bank.submit(numberedItems(4, (item) => ({ topics: [item < 2 ? "algebra" : "number"] })));
    expect((await refused()).message).toMatch(/"nubmer".*If you meant "number"/);
    await bank.configure({ quotas: { algebra: 1, draft: 0 } });
    expect((await refused()).message).toContain('"draft"');
    await bank.configure({ quotas: { algebra: 1, number: 1 } });
    expect((await bank.next({ learner: "u", count: 4 })).items).toHaveLength(4);
    await bank.configure({ mode: "practice", quotas: { nubmer: 1 } });
    expect((await bank.next({ learner: "v" })).items).toHaveLength(1);
  });

  test("where the quotas' topics have lost their items, a test under way ends and a new one is refused", async () => {
    const { bank } = await open({ mode: "assessment", quotas: { Sums: 1 } }, [{ id: "q", topics: ["Sums"] }]);
    await bank.next({ learner: "u" });
    await bank.submit({ id: "q", topics: ["sums"] });
    expect((await refusal(() => bank.next({ learner: "v" }))).message).toMatch(/no item to serve, such as "Sums"/);
    const reply = await bank.next({ learner: "u", response: { item: "q", correct: true } });
    expect(reply).toMatchObject({ done: true, reason: "topics_used_up" });
  });

  test("a misspelt prerequisite is refused by name, and one that has no items yet holds nothing back", async () => {
    const items = ["long division", "unit 1.11", "alkanes", "algebra I"].map((id) => ({ id, topics: [id] }));
    const { bank } = await open({ policy: "mastery" }, items);
    for (const slip of ["Long_Division", "long divison", "long divisoin", "long divisions", "long devision"])
      for (const prerequisites of [{ alkanes: [slip] }, { [slip]: ["alkanes"] }]) {
        await bank.configure({ prerequisites });
        const { message } = await refusal(() => bank.next({ learner: "u" }));
        expect(message).toMatch(new RegExp(`prerequisites.*"${slip}".*If you meant "long division"`));
      }
    const planned = ["counting", "unit 1.12", "unit 11.1", "algebra II"];
    await bank.configure({ prerequisites: { "long division": planned, alkenes: ["alkanes"] } });
    expect((await bank.next({ learner: "u" })).items).toMatchObject([{ id: "long division" }]);
  });

  test("the mastery policy follows the prerequisites, ends, and brings a topic back", async () => {
    const items = numberedItems(40, (item) => ({ topics: [item < 20 ? "fractions" : "sums"] }));
    const { bank } = await open({ policy: "mastery", prerequisites: { fractions: ["sums"] } }, items);
    const mastered: string[] = [];
    let reply = await bank.next({ learner: "u", at: at(0) });
    for (let minute = 1; !reply.done && minute < 200; minute++) {
      const [{ id }] = reply.items;
      if (mastered.length === 0) expect(items[Number(id.slice(1))].topics).toEqual(["sums"]);
      reply = await bank.next({ learner: "u", at: at(minute), response: { item: id, correct: true } });
      mastered.push(...reply.mastered);
    }
    expect(mastered).toEqual(["sums", "fractions"]);
    expect(reply).toMatchObject({ items: [], reason: "all_mastered", next_review_at: expect.any(String) });
    const later = new Date(Date.parse(reply.next_review_at) + 30 * 86_400_000).toISOString();
    expect((await bank.learner("u", { at: later })).topics).toContainEqual(expect.objectContaining({ state: "due" }));
    expect((await bank.next({ learner: "u", at: later })).items).toHaveLength(1);
    const { ability, responses } = await bank.learner("u", { at: at(0) });
    expect((await bank.learnerHistory("u")).history.at(-1)).toMatchObject({
      responses,
      ability: { mean: expect.closeTo(ability.mean, 0) },
    });
  });

  test("a test stops at its standard error, with the score that its record gives, and a retake is a new one", async () => {
    const items = numberedItems(120, (item) => ({ parameters: { a: 1.5, b: (item - 60) / 20 } }));
    const { bank } = await open({ mode: "assessment", stop: { sd: 0.4 }, score_prior: { mean: 0, sd: 1 } }, items);
    let reply = await bank.next({ learner: "u", session: "spring" });
    while (!reply.done) {
      const [{ id }] = reply.items;
      reply = await bank.next({ learner: "u", response: { item: id, correct: Number(id.slice(1)) < 80 } });
    }
    const record = await bank.session("u", "spring");
    let [mass, moment] = [0, 0];
    for (let theta = -6; theta < 6; theta += 0.01) {
      let weight = Math.exp(-(theta ** 2) / 2);
      for (const {
        parameters: { a, b },
        score,
      } of record.items)
        weight *= Math.abs(1 - score - chance(a * theta, a * b));
      [mass, moment] = [mass + weight, moment + weight * theta];
    }
    expect(record.score).toBeCloseTo(moment / mass, 4);
    expect(Math.abs(record.score - 1)).toBeLessThan(0.4);
    expect(record.standard_error).toBeLessThanOrEqual(0.4);
    expect(reply.ability).toEqual(record.ability);

    await bank.configure({ stop: { cut: 0, max_items: 1 } });
    const [{ id }] = (await bank.next({ learner: "u", session: "autumn" })).items;
    expect(await bank.next({ learner: "u", response: { item: id, correct: false } })).toMatchObject({
      done: true,
      decision: "fail",
    });
    expect(await all(bank.sessions())).toMatchObject([
      { session: "autumn", length: 1 },
      { session: "spring", score: record.score },
    ]);
  });

  test("an item of four marks weighs about four answers in a test's standard error", async () => {
    const random = randomLcg(11);
    const marksOf = (ability: number, item: number) => ({
      item: `i${item}`,
      marks: [1, 2, 3, 4].filter(() => random() < chance(ability, DIFFICULTIES[item])).length,
      max_marks: 4,
    });
    const { bank, settle } = await open({ mode: "assessment", stop: { max_items: 6 } }, numberedItems(20));
    const abilities = Array.from({ length: 200 }, randomNormal.source(random)());
    await bank.respond(
      abilities.flatMap((ability, n) =>
        DIFFICULTIES.map((_, item) => ({ learner: `u${n}`, ...marksOf(ability, item) })),
      ),
    );
    await settle();
    let reply = await bank.next({ learner: "sitter" });
    while (!reply.done)
      reply = await bank.next({ learner: "sitter", response: marksOf(0, Number(reply.items[0].id.slice(1))) });
    // 24 marks near the ability and a standard normal prior give 1 / √(1 + 24 / 4) = 0.38. Six would give 0.63.
    expect(reply.ability.sd).toBeGreaterThan(0.3);
    expect(reply.ability.sd).toBeLessThan(0.48);
    for (const { weight } of (await bank.session("sitter", "default")).items) expect(weight).toBeGreaterThan(2.5);
  });

  test("a log that is sorted by ability is refitted unasked, and a new variant starts from its family", async () => {
    const { bank, settle } = await open(
      { mode: "assessment" },
      numberedItems(20, (item) => ({ family: `f${item >> 2}` })),
    );
    await bank.respond(sortedLog(300));
    await settle();
    const errors = (await all<any>(bank.items())).map(({ difficulty }, item) => difficulty.mean - DIFFICULTIES[item]);
    expect(Math.hypot(...errors) / Math.sqrt(20)).toBeLessThan(0.35);
    const [weak, able] = await bank.predict(["u0", "u299"].map((learner) => ({ learner, item: "i10" })));
    expect([weak.p_correct < 0.3, able.p_correct > 0.7]).toEqual([true, true]);
    await bank.submit({ id: "variant", family: "f4" });
    expect((await bank.item("variant")).difficulty.mean).toBeGreaterThan(0.8);
  });

  test("cohorts come from responses or are set, and a forecast stores nothing", async () => {
    const { bank } = await open();
    await bank.respond({ learner: "u1", item: "q", correct: true, cohort: "7b", topic: "sums" });
    expect((await bank.setCohorts("u2", ["8a", "7b"])).cohorts).toEqual(["7b", "8a"]);
    await bank.setCohorts("u3", ["8a"]);
    expect(await all(bank.learners({ cohort: "7b", topics: true }))).toMatchObject([
      { learner: "u1", topics: [{ topic: "sums", state: "learning" }] },
      { learner: "u2", topics: [{ topic: "sums", state: "new" }] },
    ]);
    expect(await bank.predict([{ learner: "nobody", item: "nothing" }])).toEqual([{ p_correct: expect.any(Number) }]);
    expect(await bank.status()).toMatchObject({ items: 1, learners: 3 });
  });
});

test("the library and the server give the same records for the same log", async () => {
  const log = sortedLog(150).map((response, index) => ({ ...response, at: at(index) }));
  const [ours, theirs] = await Promise.all(
    [inLibrary, onServer].map(async (open) => {
      const { bank, settle } = await open(
        {},
        numberedItems(20, (item) => ({ topics: [`t${item % 2}`] })),
      );
      await bank.respond(log);
      await settle();
      await (bank.refit ? bank.refit() : bank.recalibrate());
      await settle();
      return { items: await all<any>(bank.items()), learner: await bank.learner("u100", { at: at(3000) }) };
    }),
  );
  for (const [item, { difficulty, ...rest }] of theirs.items.entries()) {
    expect(Object.keys(ours.items[item]).sort()).toEqual(["difficulty", ...Object.keys(rest)].sort());
    expect(Math.abs(ours.items[item].difficulty.mean - difficulty.mean)).toBeLessThan(0.2 * difficulty.sd);
  }
  expect(Object.keys(ours.learner)).toEqual(Object.keys(theirs.learner));
  expect(ours.learner.ability.mean).toBeCloseTo(theirs.learner.ability.mean, 1);
});
