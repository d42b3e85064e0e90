/** What only the library has: snapshots, seeds and clocks. */
import { randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { createBank, restoreBank, type Bank, type Item, type Settings } from "../../src/core/index.ts";

const OPTIONS = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));
const clock = () => Date.UTC(2026, 8, 1);

function reopened(bank: Bank) {
  const text = JSON.stringify(bank.snapshot());
  const copy = restoreBank(JSON.parse(text), { clock });
  expect(JSON.stringify(copy.snapshot()) === text, "the copy's snapshot is the same").toBe(true);
  return copy;
}

function course(count: number, first = 0): Item[] {
  return Array.from({ length: count }, (_, index) => {
    const item = first + index;
    const set = item % 20 < 3 ? `s${Math.floor(item / 20)}` : undefined;
    return { id: `i${item}`, topics: [`t${item % 3}`], options: OPTIONS, answer: "A", family: `f${item % 30}`, set };
  });
}

/** A term of ordinary use, with its mishaps. It gives every reply. `between` may hand back another bank. */
function term(settings: Partial<Settings>, seed: number, between = (bank: Bank, _step: number) => bank) {
  const random = randomLcg(seed);
  const below = (count: number) => Math.floor(random() * count);
  let bank = createBank(settings, { clock, seed });
  bank.submit(course(120));
  const waiting = new Map<string, string | undefined>();
  const replies: unknown[] = [];
  for (let step = 0; step < 900; step++) {
    const [learner, at] = [`u${below(12)}`, new Date(clock() + step * 3e6).toISOString()];
    const [item, session] = [waiting.get(learner), `test ${(step >> 7) % 3}`];
    const answer = random() < 0.9 - Number(item?.slice(1)) / 300 ? "A" : "B";
    const response = item ? { item, answer, time_ms: 2000 + below(9000), cohort: `c${learner.length}` } : undefined;
    const reply = bank.next({ learner, at, response, session: settings.mode && !item ? session : undefined });
    waiting.set(learner, reply.items[0]?.id);
    replies.push(reply);
    if (step % 50 === 49) {
      const [stored] = bank.responses({ learner });
      const mishaps = [
        () => bank.submit({ id: `i${below(120)}`, answer: "B" }),
        () => bank.submit(course(5, 120 + step)),
        () => bank.submit({ id: stored.item, topics: ["moved"] }),
        () => bank.void(stored),
        () => bank.respond({ ...stored, void: undefined, answer: "C" }, { replace: true }),
        () => bank.retire(`i${below(120)}`),
        () =>
          bank.respond(
            Array.from({ length: 200 }, (_, n) => ({ learner: `v${n % 20}`, item: `i${below(130)}`, score: below(2) })),
          ),
        () => bank.startLearners([{ learner: `w${step}`, ability: { mean: 1, sd: 0.5 } }]),
        () => bank.refit(),
      ];
      replies.push(mishaps[Math.floor(step / 50) % mishaps.length]());
    }
    bank = between(bank, step);
  }
  return [
    ...replies,
    bank.items(),
    bank.learners({ topics: true }),
    bank.sessions(),
    bank.learnerHistory("u1"),
    bank.snapshot(),
  ];
}

test.each<[string, Partial<Settings>]>([
  ["practice", {}],
  ["mastery", { policy: "mastery", prerequisites: { t1: ["t0"] } }],
  ["apme", { policy: "apme" }],
  [
    "assessment",
    { mode: "assessment", stop: { cut: 0, max_items: 12 }, max_exposure: 0.4, quotas: { t0: 2, t1: 1, t2: 1 } },
  ],
])("a bank that is restored again and again gives the replies of one that never was: %s", (_, settings) => {
  const restored = term(settings, 3, (bank, step) => (step % 50 === 49 || step % 190 === 7 ? reopened(bank) : bank));
  for (const [index, reply] of term(settings, 3).entries()) expect(restored[index], `reply ${index}`).toEqual(reply);
});

test("the seed decides the picks, and the clock dates the answers", () => {
  const picks = (bank: Bank) => (bank.submit(course(100)), bank.next({ learner: "u", count: 10 }).items);
  expect(picks(createBank({}, { seed: 1 }))).toEqual(picks(createBank({}, clock, 1)));
  expect(picks(createBank({}, { seed: 1 }))).not.toEqual(picks(createBank({}, { seed: 2 })));
  expect(picks(createBank())).not.toEqual(picks(createBank()));
  const bank = createBank({}, { clock: () => new Date(clock()) });
  bank.next({ learner: "u", response: { item: "q", correct: true } });
  expect(bank.learner("u").last_at).toBe("2026-09-01T00:00:00.000Z");
  expect(() => createBank({}, { now: clock } as any)).toThrow(
    'options: there is no field "now". The fields are clock, seed',
  );
  expect(() => createBank({}, () => NaN).next({ learner: "u" })).toThrow("clock: it must give a date");
});

test("a bank shares no object with its caller, its snapshot or its copy", () => {
  const bank = createBank({}, { clock });
  const item = { id: "q", topics: ["sums"], stem: null as any, metadata: { tags: ["a"] } };
  bank.submit(item);
  expect(item).toHaveProperty("stem", null);
  item.metadata.tags.push("b");
  bank.item("q").topics!.push("other");
  const snapshot = bank.snapshot();
  const text = JSON.stringify(snapshot);
  restoreBank(snapshot).respond({ learner: "u", item: "q", correct: true });
  expect(bank.item("q")).toMatchObject({ topics: ["sums"], metadata: { tags: ["a"] }, responses: 0 });
  bank.respond({ learner: "u", item: "q", correct: true });
  expect(JSON.stringify(snapshot)).toBe(text);
});

test("a bank that is written as JSON can be restored", () => {
  const bank = createBank({}, { clock });
  bank.respond({ learner: "u", item: "q", correct: true });
  expect(restoreBank(JSON.parse(JSON.stringify({ bank })).bank).responses()).toMatchObject([
    { learner: "u", item: "q" },
  ]);
});

test("a bank that is made from another's items and responses can leave a learner out", () => {
  const bank = createBank({}, { clock });
  bank.submit(course(3));
  bank.respond(["ada", "ben"].flatMap((learner) => ["i0", "i1"].map((item) => ({ learner, item, answer: "A" }))));
  const rebuilt = createBank({}, { clock });
  rebuilt.submit(bank.items());
  rebuilt.respond(bank.responses().filter(({ learner }) => learner !== "ben"));
  expect(rebuilt.responses()).toEqual(bank.responses({ learner: "ada" }));
  expect(rebuilt.items().map(({ answer, responses }) => [answer, responses])).toEqual([
    ["A", 1],
    ["A", 1],
    ["A", 0],
  ]);
  expect(JSON.stringify(rebuilt)).not.toContain('"ben"');
});

test("a misspelt or misplaced option is refused, and nothing is stored", () => {
  const bank: any = createBank({}, { clock });
  const response = { learner: "u", item: "q", correct: true };
  const cases: [() => unknown, string][] = [
    [() => bank.respond(response, { replce: true }), 'options: there is no field "replce". The fields are replace'],
    [() => bank.responses({ lerner: "u" }), "The fields are learner, item"],
    [() => bank.responses("u"), "options: must be an object"],
    [() => bank.responses({ learner: 5 }), "options.learner: must be text"],
    [() => bank.learners({ cohrt: "a" }), "The fields are cohort, topics, at"],
    [() => bank.sessions("spring"), "options: must be an object"],
    [() => bank.items({ trace: true }), "The fields are traces"],
    [() => bank.next("u"), '{ learner: "u" }'],
  ];
  for (const [call, message] of cases)
    expect(call).toThrow(expect.objectContaining({ status: 422, message: expect.stringContaining(message) }));
  expect(bank.status().responses).toBe(0);
});

test("what is no whole snapshot is refused, with the cause", () => {
  const bank = createBank();
  expect(reopened(bank).refit()).toMatchObject({ responses: 0, items: 0 });
  bank.respond({ learner: "u", item: "q", correct: true });
  const snapshot = bank.snapshot();
  const cases: [unknown, string][] = [
    [null, "This is not a snapshot"],
    [JSON.stringify(snapshot), "JSON.parse"],
    [{ ...snapshot, version: 99 }, "has version 99"],
    [{ ...snapshot, learners: undefined }, "damaged: learners: it is missing"],
    [{ ...snapshot, items: [] }, "damaged: its numbers do not match"],
  ];
  for (const [given, message] of cases) expect(() => restoreBank(given as any)).toThrow(message);
});
