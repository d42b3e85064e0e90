import { describe, expect, test } from "vitest";
import { mean } from "../../src/maths/statistics.ts";
import { eap } from "../../src/irt/eap.ts";
import { Exposure } from "../../src/selection/exposure.ts";
import type { SelectionSettings } from "../../src/selection/selection.ts";
import { correctAnswer, sessionScore } from "../../src/selection/session.ts";
import { classroom, counts, ladder, type TestItem } from "./classroom.ts";

const varied = (count: number) => ladder(count, (item) => ({ a: 0.7 + ((item * 7) % 16) / 10, c: (item % 3) / 10 }));
const exam = (items: TestItem[], settings: Partial<SelectionSettings> = {}) =>
  classroom(items, { mode: "assessment", ...settings });

test.each([30, 3000])("the item served is nearly the most informative of %i", (size) => {
  const items = varied(size);
  const { tutor, answer, normal } = exam(items, { stop: { max_items: 12 } });
  const ratios = [];
  for (let learner = 0; learner < 20; learner++) {
    const ability = normal();
    const left = new Set(items.keys());
    for (let reply; !(reply = tutor.next(learner)).done;) {
      const theta = reply.ability.mean;
      const information = (item: number) => {
        const { a = 1, b, c = 0 } = items[item];
        const p = c + (1 - c) / (1 + Math.exp(-a * (theta - b)));
        return ((a * a * (1 - p)) / p) * ((p - c) / (1 - c)) ** 2;
      };
      const { item } = reply.items[0];
      ratios.push(information(item) / Math.max(...[...left].map(information)));
      left.delete(item);
      answer(learner, item, ability);
    }
  }
  expect(mean(ratios)).toBeGreaterThan(0.93);
});

describe("stopping", () => {
  test("on precision, as soon as it is reached", () => {
    const { tutor, work } = exam(varied(300), { stop: { sd: 0.35 } });
    expect(work(0, 0.4).reason).toBe("precision");
    const { items, ability } = tutor.session(0);
    expect(ability.sd).toBeLessThanOrEqual(0.35);
    expect(eap(items.slice(0, -1)).sd).toBeGreaterThan(0.35);
  });

  test("on length, and not before min_items", () => {
    expect(exam(varied(300), { stop: { sd: 0.1, max_items: 7 } }).work(0, 0)).toMatchObject({
      reason: "max_items",
      items: { length: 7 },
    });
    expect(exam(varied(300), { stop: { sd: 0.9, min_items: 6 } }).work(0, 0).items).toHaveLength(6);
  });

  test("on a cut score: early and right far from it, with a decision at full length too", () => {
    const { tutor, work } = exam(varied(300), { stop: { cut: 0.5, max_items: 25, min_items: 3 } });
    const sit = (learner: number, ability: number) => ({
      ...work(learner, ability),
      ...sessionScore(tutor.session(learner)),
    });
    const strong = Array.from({ length: 40 }, (_, n) => sit(n, 2));
    const weak = Array.from({ length: 40 }, (_, n) => sit(40 + n, -1));
    const borderline = Array.from({ length: 40 }, (_, n) => sit(80 + n, 0.5));
    expect(new Set(strong.map(({ decision }) => decision))).toEqual(new Set(["pass"]));
    expect(new Set(weak.map(({ decision }) => decision))).toEqual(new Set(["fail"]));
    expect(mean(strong.map(({ items }) => items.length))).toBeLessThan(8);
    const full = borderline.filter(({ reason }) => reason === "max_items");
    expect(full.length).toBeGreaterThan(10);
    for (const { ability, decision } of full) expect(decision).toBe(ability.mean >= 0.5 ? "pass" : "fail");
  });

  test("an ended test keeps its end and its decision when the settings change", () => {
    const { tutor, work } = exam(varied(100), { stop: { cut: -2, max_items: 5 } });
    work(0, 2);
    tutor.settings = { ...tutor.settings, stop: { cut: 5, min_items: 20 } };
    expect(tutor.next(0)).toMatchObject({ done: true, items: [] });
    expect(sessionScore(tutor.session(0)).decision).toBe("pass");
  });
});

describe.each([8, 100])("using up a bank of %i", (size) => {
  const items = ladder(size, (item) => ({ topics: [item % 2] }));
  const endless = { stop: { sd: 0.01 } };

  test("serves each item once, and then says so", () => {
    const served = exam(items, endless).work(0, 0);
    expect(served.reason).toBe("bank_used_up");
    expect(served.items.toSorted((x, y) => x - y)).toEqual([...items.keys()]);
  });

  test("a used-up topic or candidate list is done, and the test can go on with another", () => {
    const { work } = exam(items, endless);
    expect(work(0, 0, 999, { topics: [1] })).toMatchObject({ reason: "topics_used_up", items: { length: size / 2 } });
    expect(work(0, 0, 999, { candidates: [1, 2] })).toMatchObject({ reason: "candidates_used_up", items: [2] });
  });

  test("one item of a group is all that a test gets", () => {
    const served = exam(
      ladder(size, (item) => ({ group: item >> 2 })),
      endless,
    ).work(0, 0);
    expect(new Set(served.items.map((item) => item >> 2)).size).toBe(size / 4);
    expect(served.items).toHaveLength(size / 4);
  });
});

describe("a session", () => {
  test("a reload gives the same unanswered item, and counts no exposure", () => {
    const { tutor } = exam(
      ladder(200, () => ({ b: 0 })),
      { max_exposure: 0.5 },
    );
    const first = tutor.next(0);
    tutor.exposure.takeChanges();
    expect(tutor.next(0)).toEqual(first);
    expect(tutor.exposure.takeChanges()).toEqual([]);
  });

  test("an unanswered item that has been retired is replaced, and takes no place in the test", () => {
    const { tutor, work } = exam(varied(50), { stop: { max_items: 5 } });
    const { item } = tutor.next(0).items[0];
    tutor.specify(item, { retired: true });
    const { items } = work(0, 0);
    expect(items).toHaveLength(5);
    expect(items).not.toContain(item);
  });

  test("a count above one keeps the unanswered items and never passes max_items", () => {
    const { tutor, answer } = exam(varied(50), { stop: { max_items: 5 } });
    const ask = () => tutor.next(0, { count: 3 }).items.map(({ item }) => item);
    const first = ask();
    answer(0, first[1], 0);
    const second = ask();
    expect(second.slice(0, 2)).toEqual([first[0], first[2]]);
    for (const item of second) answer(0, item, 0);
    expect(ask()).toHaveLength(1);
  });

  test("sections that are fetched ahead put no more than max_items into the score", () => {
    const { tutor, answer } = exam(
      ladder(40, (item) => ({ topics: [item % 4] })),
      { stop: { max_items: 5, cut: 0 } },
    );
    const fetched = [0, 1, 2, 3].flatMap((topic) => tutor.next(0, { count: 5, topics: [topic] }).items);
    for (const { item } of fetched) answer(0, item, 0);
    expect(sessionScore(tutor.session(0), tutor.settings)).toMatchObject({
      scored: { length: 5 },
      reason: "max_items",
    });
    expect(tutor.next(0)).toMatchObject({ done: true, reason: "max_items" });
  });

  test("only the first answer to a served item, before the end, is scored", () => {
    const { tutor, work } = exam(ladder(4), { stop: { max_items: 3 } });
    const { item } = tutor.next(0).items[0];
    const other = (item + 1) % 4;
    tutor.respond(0, { item, score: 0 });
    const { ability } = tutor.session(0);
    tutor.respond(0, { item, score: 1 });
    tutor.respond(0, { item: other, score: 1 });
    expect(tutor.session(0).ability).toEqual(ability);
    expect(work(0, 0).items).not.toContain(other);
    const ended = structuredClone(tutor.session(0));
    tutor.respond(0, { item: other, score: 1 });
    expect(tutor.session(0)).toEqual(ended);
  });

  test("the score uses the parameters as served, and nothing from an earlier test", () => {
    const { tutor, work } = exam(
      ladder(40, () => ({ a: 1.174, b: 0 })),
      { stop: { max_items: 10 } },
    );
    const earlier = work(0, 3).items;
    tutor.dropSession(0);
    const { item } = tutor.next(0).items[0];
    tutor.specify(item, { parameters: { a: 3, b: 2 } });
    tutor.respond(0, { item, score: 1 });
    expect(tutor.session(0).items).toEqual([{ item, a: 1.174, b: 0, c: 0, score: 1 }]);
    expect(tutor.next(0).ability).toEqual(eap([{ a: 1.174, b: 0, c: 0, score: 1 }]));
    expect(work(0, 3).items.filter((again) => earlier.includes(again))).toEqual([]);
  });

  test("a retake in a small bank repeats items rather than end early", () => {
    const { tutor, work } = exam(ladder(6), { stop: { max_items: 5 } });
    work(0, 0);
    tutor.dropSession(0);
    expect(work(0, 0).items).toHaveLength(5);
  });

  test("a corrected key changes the score and the decision, and a struck-out answer stops counting", () => {
    const { tutor } = exam(
      ladder(5, () => ({ b: 0 })),
      { stop: { cut: 0, max_items: 3 } },
    );
    const items = [1, 0, 0].map((score) => {
      const { item } = tutor.next(0).items[0];
      tutor.respond(0, { item, score });
      return item;
    });
    const session = tutor.session(0);
    expect(sessionScore(session, tutor.settings).decision).toBe("fail");
    tutor.next(0);
    const before = sessionScore(session);
    expect(before.decision).toBe("fail");
    expect(correctAnswer(session, items[2], 1)).toBe(true);
    expect(sessionScore(session)).toMatchObject({
      decision: "pass",
      ability: { mean: expect.closeTo(-before.ability.mean) },
    });
    correctAnswer(session, items[2], null);
    expect(session.ability.mean).toBeCloseTo(0, 8);
    expect(tutor.next(0).done).toBe(true);
  });
});

describe("quotas", () => {
  const items = varied(400).map((item, index) => ({ ...item, topics: [index % 4] }));
  const byTopic = (quotas: Record<string, number>, request = {}) => {
    const { work } = exam(items, { stop: { max_items: 20 }, quotas });
    return Object.fromEntries(counts(work(0, 0.3, 99, request).items.map((item) => item % 4)));
  };

  test("weights divide the test", () => {
    expect(byTopic({ 0: 5, 1: 3, 2: 2 })).toEqual({ 0: 10, 1: 6, 2: 4 });
    expect(byTopic({ 0: 0.75, 3: 0.25 }, { candidates: [...items.keys()] })).toEqual({ 0: 15, 3: 5 });
  });

  test("shares that add up to less than one leave the rest free, and zero bars a topic", () => {
    const served = byTopic({ 0: 0.5, 1: 0 });
    expect(served[0]).toBeGreaterThanOrEqual(10);
    expect(served[0]).toBeLessThan(20);
    expect(served[1]).toBeUndefined();
  });

  test("a request for other topics is served", () => {
    expect(byTopic({ 0: 1, 1: 1 }, { topics: [3] })).toEqual({ 3: 20 });
  });

  test("a topic with no items gives way to the others, and if all are such the reply says so", () => {
    expect(byTopic({ 0: 1, 9: 1 })).toEqual({ 0: 20 });
    expect(exam(items, { quotas: { 9: 1 } }).tutor.next(0)).toMatchObject({ done: true, reason: "topics_used_up" });
  });
});

describe("the exposure cap", () => {
  const settings = { stop: { max_items: 15 }, max_exposure: 0.2 };

  test.each([
    [30, 1],
    [30, 30],
    [600, 1],
    [600, 600],
  ])("holds for %i learners, %i at a time, across restarts, and everyone gets a full test", (size, together) => {
    const { tutor, answer, normal } = exam(varied(85), settings);
    const abilities = Array.from({ length: size }, normal);
    const stored = new Map<number, number>();
    for (let first = 0; first < size; first += together) {
      for (let step = 0; step <= 15; step++) {
        for (let learner = first; learner < first + together; learner++) {
          for (const { item } of tutor.next(learner).items) answer(learner, item, abilities[learner]);
        }
        for (const [key, value] of tutor.exposure.takeChanges()) stored.set(key, value);
        tutor.exposure = new Exposure(stored);
      }
    }
    const served = abilities.flatMap((_, learner) => tutor.session(learner).items.map(({ item }) => item));
    expect(served).toHaveLength(15 * size);
    expect(Math.max(...counts(served).values())).toBeLessThanOrEqual(0.2 * size);
  });

  test("a bank too small for it shortens every test alike, unless min_items forbids that", () => {
    const { work } = exam(varied(40), settings);
    const tests = Array.from({ length: 50 }, (_, learner) => work(learner, 0));
    expect(new Set(tests.map(({ items, reason }) => `${items.length} ${reason}`))).toEqual(new Set(["8 max_exposure"]));
    const insisting = exam(varied(40), { ...settings, stop: { min_items: 15, max_items: 15 } });
    for (let learner = 0; learner < 20; learner++) expect(insisting.work(learner, 0).items).toHaveLength(15);
  });

  test("a test of open length gets its share of the bank, even at an ability that few items suit", () => {
    const easy = varied(85).map((item) => ({ ...item, b: item.b / 2 - 1 }));
    const { work, normal } = exam(easy, { max_exposure: 0.2 });
    const capped = Array.from({ length: 150 }, (_, learner) => work(learner, normal()))
      .filter(({ reason }) => reason === "max_exposure")
      .map(({ items }) => items.length);
    expect(capped.length).toBeGreaterThan(50);
    expect(Math.min(...capped)).toBeGreaterThanOrEqual(0.2 * 85 - 1);
  });

  test("an excellent item added late does not appear in every test", () => {
    const items = [...varied(200), { a: 4, b: 0, servable: false }];
    const { tutor, work, normal } = exam(items, { ...settings, stop: { max_items: 3 } });
    for (let learner = 0; learner < 3000; learner++) work(learner, normal());
    tutor.specify(200, { parameters: { a: 4, b: 0 } });
    const later = Array.from({ length: 500 }, (_, n) => Number(work(3000 + n, normal()).items.includes(200)));
    expect(mean(later)).toBeGreaterThan(0.15);
    expect(mean(later)).toBeLessThan(0.25);
  });
});

describe("new items", () => {
  const mixed = [...varied(150), ...ladder(300, () => ({ isNew: true }))];

  test("take a bounded share of every stretch of a test, never its start, and get measured", () => {
    const { tutor, work, normal } = exam(mixed, { stop: { max_items: 20 } });
    for (let learner = 0; learner < 150; learner++) {
      let explored = 0;
      work(learner, normal()).served.forEach(({ item, explore }, position) => {
        expect(explore).toBe(item >= 150);
        expect((explored += Number(explore))).toBeLessThanOrEqual(0.2 * (position + 1) + 1e-9);
      });
    }
    tutor.bank.flush();
    expect(mixed.filter((_, item) => item >= 150 && tutor.bank.table.responses(item) > 0).length).toBeGreaterThan(180);
  });

  test("are unscored while measured ones can fill the test, so a wrong key changes no score", () => {
    const items = [...varied(100), ...ladder(9, () => ({ isNew: true, b: 0 }))];
    const { tutor } = exam(items, { stop: { max_items: 15 } });
    const right = (item: number) => item < 100 && items[item].b < 0.5;
    for (let reply; !(reply = tutor.next(0)).done;)
      tutor.respond(0, { item: reply.items[0].item, score: Number(right(reply.items[0].item)) });
    const { items: served, ability } = tutor.session(0);
    expect(served.filter(({ item }) => item >= 100).map(({ pretest }) => pretest)).toEqual([true, true, true]);
    expect(ability).toEqual(eap(served.filter(({ item }) => item < 100)));
  });

  test("are scored once the measured ones have run out", () => {
    const { tutor, work } = exam([...ladder(3), ...ladder(20, () => ({ isNew: true }))], { stop: { max_items: 10 } });
    work(0, 0);
    expect(sessionScore(tutor.session(0)).scored).toHaveLength(10);
  });

  test("a bank of nothing else still tests, with honest standard errors", () => {
    const { tutor, work, normal } = exam(
      ladder(1500, (item) => ({ isNew: true, b: item / 375 - 2 })),
      { stop: { max_items: 15 } },
    );
    const covered = Array.from({ length: 400 }, (_, learner) => {
      const ability = normal();
      expect(work(learner, ability).reason).toBe("max_items");
      const score = tutor.session(learner).ability;
      return Number(Math.abs(score.mean - ability) < 1.645 * score.sd);
    });
    expect(Math.abs(mean(covered) - 0.9)).toBeLessThan(0.05);
  });

  test("a share of zero keeps them out altogether", () => {
    const items = [...ladder(3), ...ladder(3, () => ({ isNew: true }))];
    expect(exam(items, { max_new_share: 0 }).work(0, 0)).toMatchObject({
      reason: "max_new_share",
      items: { length: 3 },
    });
  });
});
