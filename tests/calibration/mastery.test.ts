import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { describeValues } from "../../src/calibration/bank/describe-values.ts";
import { aidOf, overallAbility, topicAbility } from "../../src/calibration/learner.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { shuffled } from "../../src/maths/random.ts";
import { mean } from "../../src/maths/statistics.ts";
import { USUAL_STANDARD } from "../../src/records/mastery.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";

const HOUR = 3600;

/** One learner in a bank of two topics, each of 40 items of a known difficulty. No refit comes. */
function pupil(b: number, mode: "practice" | "assessment" = "practice") {
  const bank = new LocalBank(mode, 1000);
  bank.standard = USUAL_STANDARD;
  for (let item = 0; item < 80; item++) bank.specify(item, { topics: [item % 2], parameters: { b } });
  const learner = bank.learner(0);
  const answer = (topic: number, ...scores: number[]) => {
    for (const score of scores) bank.respond(0, { item: 2 * learner.responses + topic, score, at: 1e9 });
  };
  const state = (topic: number, hours = 0) =>
    bank.mastery!.state(learner, topic, learner.proficiency.clock + hours * HOUR);
  const pMastered = (topic: number) => bank.mastery!.pMastered(learner, topic, learner.proficiency.clock);
  return { bank, learner, answer, state, pMastered };
}

test("an able learner masters a new topic by its own answers, and not by one alone", () => {
  const { answer, state, pMastered } = pupil(-1);
  answer(0, ...Array(16).fill(1));
  expect(state(0)).toBe("mastered");
  expect(pMastered(1)).toBeLessThan(0.2);
  answer(1, 1);
  expect(state(1)).toBe("learning");
  answer(1, 1, 1);
  expect(state(1)).toBe("mastered");
});

test("a retry straight after the feedback does not put a miss right", () => {
  const [retried, movedOn] = [pupil(-0.5), pupil(-0.5)];
  for (const { answer } of [retried, movedOn]) answer(0, ...Array(15).fill(1), 0);
  for (let tries = 0; tries < 2; tries++) retried.bank.respond(0, { item: 30, score: 1, at: 1e9 });
  movedOn.answer(0, 1, 1);
  expect([retried.state(0), movedOn.state(0)]).toEqual(["learning", "mastered"]);
});

test("in an assessment, it does not matter whether the miss came last", () => {
  const [early, late] = [pupil(-1, "assessment"), pupil(-1, "assessment")];
  early.answer(0, 0, 1, 1, 1, 1, 1);
  late.answer(0, 1, 1, 1, 1, 1, 0);
  expect(Math.abs(early.pMastered(0) - late.pMastered(0))).toBeLessThan(0.05);
});

test("a topic that is barely mastered lasts a day, and is then due", () => {
  const { bank, learner, answer, state, pMastered } = pupil(0);
  answer(0, ...Array(8).fill(1));
  bank.standard = { success: 0.8, confidence: pMastered(0) - 1e-6 };
  bank.mastery!.declare(learner, [0]);
  expect([state(0, 23), state(0, 24)]).toEqual(["mastered", "due"]);
  expect(bank.mastery!.nextReviewAt(learner, [0])).toBe(1e9 + 24 * HOUR * 1000);
});

test("between refits, an item that half the class needs a hint for does not pass for an easy one", () => {
  const bank = new LocalBank("practice");
  bank.endRefits();
  for (const item of [0, 1]) bank.specify(item);
  for (let learner = 0; learner < 200; learner++) {
    const [item, stumped] = [learner % 2, learner % 4 < 2];
    bank.respond(
      learner,
      item === 0 ? { item, score: Number(!stumped) } : { item, score: 1, aid: aidOf({ hints: Number(stumped) }) },
    );
  }
  expect(Math.abs(bank.table.difficulty(1) - bank.table.difficulty(0))).toBeLessThan(0.3);
});

test("time away widens a belief, also in a bank whose scale is still uncertain", () => {
  const { bank, learner, answer } = pupil(0);
  for (let round = 0; round < 5; round++) for (const topic of [0, 1]) answer(topic, 1, 1, 1, 0);
  const values = { ...bank.values, originVariance: 2, unitVariance: 2 };
  const [now, later] = [0, 60 * 24 * HOUR].map((away) => learner.proficiency.clock + away);
  expect(overallAbility(learner, values, later).sd).toBeGreaterThan(overallAbility(learner, values, now).sd);
  expect(topicAbility(learner, 0, values, later).sd).toBeGreaterThan(topicAbility(learner, 0, values, now).sd);
});

test("a learner who is stuck on a topic is not credited with the gain that others make from it", () => {
  const [stuck, quick] = [pupil(0), pupil(0)];
  for (const { bank } of [stuck, quick])
    Object.assign(bank.values.effects, { topicGain: 1, topicProcessVariance: 0.1 });
  for (let n = 0; n < 200; n++) stuck.bank.respond(0, { item: 0, score: n % 2, aid: aidOf({ variant: `v${n}` }) });
  quick.answer(0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const [low, high] = [stuck, quick].map(({ bank, learner }) => overallAbility(learner, bank.values).mean);
  // Half right on items of difficulty 0 is an ability of 0.
  expect(Math.abs(low)).toBeLessThan(0.5);
  expect(high).toBeGreaterThan(low + 1);
});

test("a steady gain within topics leaves items' intervals honest, and passes for no gain between topics", () => {
  const [size, random] = [20, randomLcg(0.37)];
  const normal = randomNormal.source(random)();
  const bank = new LocalBank("practice", 2000);
  const truth = Array.from(
    { length: 3 * size },
    (_, item) => (bank.specify(item, { topics: [Math.floor(item / size)] }), normal()),
  );
  const drawn = Array.from({ length: 200 }, () => normal());
  const abilities = drawn.map((ability) => ability - mean(drawn));
  for (let topic = 0; topic < 3; topic++)
    for (const [learner, ability] of abilities.entries())
      for (const [turn, item] of shuffled([...truth.keys()].slice(topic * size, (topic + 1) * size), random).entries())
        bank.respond(learner, { item, score: Number(random() < logistic(ability + 0.1 * turn - truth[item])) });
  bank.flush();
  const { table } = bank;
  const covered = truth.map((b, item) =>
    Number(Math.abs(table.difficulty(item) - b) < 1.645 * table.difficultySd(item)),
  );
  expect(mean(covered)).toBeGreaterThan(0.8);
  const learned = describeValues(bank.values);
  expect(Math.abs(learned.topic_gain - 1)).toBeLessThan(0.25);
  expect(learned.practice_gain).toBe(0);
});
