/**
 * Simulated courses: tsx scripts/evaluate/courses.ts [PUPILS]. Pupils sit down daily for six weeks, and stop for the day when
 * their tutor has nothing for them. A topic is known if the true chance on its items is at least 0.75, a month after the end.
 */
import { randomLcg, randomNormal } from "d3-random";
import { clockAt } from "../../src/calibration/learner.ts";
import { mean } from "../../src/maths/statistics.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";
import { type World, WORLDS } from "./learners/pupils.ts";

const [TOPICS, ITEMS, DAYS, SITTING, LATER] = [8, 40, 42, 20, 30];
const PUPILS = Number(process.argv[2] ?? 60);
const KNOWN = 0.75;
const [DAY_MS, START] = [86_400_000, Date.UTC(2026, 0, 1)];

interface Tutor {
  /** Undefined when there is nothing to do. */
  next(pupil: number, day: number): number | undefined;
  /** Says whether the answer made its topic mastered. */
  take(pupil: number, item: number, right: boolean, day: number): boolean;
}

const topicOf = (item: number): number => Math.floor(item / ITEMS);

/** Topics in order and items at random, until `update` takes a topic's belief from `start` to `goal`. */
function fixedOrder(start: number, goal: number, update: (belief: number, right: boolean) => number): Tutor {
  const random = randomLcg(0.3);
  const places = new Map<number, { topic: number; belief: number }>();
  return {
    next(pupil) {
      const { topic } = places.get(pupil) ?? places.set(pupil, { topic: 0, belief: start }).get(pupil)!;
      return topic < TOPICS ? topic * ITEMS + Math.floor(random() * ITEMS) : undefined;
    },
    take(pupil, _, right) {
      const place = places.get(pupil)!;
      if ((place.belief = update(place.belief, right)) < goal) return false;
      places.set(pupil, { topic: place.topic + 1, belief: start });
      return true;
    },
  };
}

const inARow = (count: number): Tutor => fixedOrder(0, count, (streak, right) => (right ? streak + 1 : 0));

/** Corbett and Anderson's update, with prior 0.25, learning 0.14, guess 0.3 and slip 0.1: about the first world's own. */
const tracing = (goal: number): Tutor =>
  fixedOrder(0.25, goal, (known, right) => {
    const [ifKnown, ifNot] = right ? [0.9 * known, 0.3 * (1 - known)] : [0.1 * known, 0.7 * (1 - known)];
    return 0.14 + (0.86 * ifKnown) / (ifKnown + ifNot);
  });

/** It starts knowing nothing of the items. */
function itemwise(): Tutor {
  const tutor = new LocalTutor(withDefaults({ policy: "mastery" }), randomLcg(0.3), 20);
  for (let item = 0; item < TOPICS * ITEMS; item++) tutor.specify(item, { topics: [topicOf(item)] });
  return {
    next: (pupil, day) => tutor.next(pupil, { count: 1 }, START + day * DAY_MS).items.at(0)?.item,
    take(pupil, item, right, day) {
      const at = START + day * DAY_MS;
      tutor.respond(pupil, { item, score: Number(right), at });
      const learner = tutor.bank.learner(pupil);
      return tutor.bank.mastery!.state(learner, topicOf(item), clockAt(learner, at)) === "mastered";
    },
  };
}

function runCourse(world: World, tutor: Tutor): string {
  const random = randomLcg(0.7);
  const normal = randomNormal.source(random)();
  const difficulties = Array.from({ length: TOPICS * ITEMS }, () => 0.7 * normal());
  const pupils = Array.from({ length: PUPILS }, () => normal()).map((talent) =>
    Array.from({ length: TOPICS }, () => world(talent, random)),
  );
  const knows = (pupil: number, topic: number, day: number): number =>
    Number(
      mean(difficulties.slice(topic * ITEMS, (topic + 1) * ITEMS).map((b) => pupils[pupil][topic].chance(b, day))) >=
        KNOWN,
    );
  const declared: number[] = [];
  let answers = 0;
  for (let day = 0; day < DAYS; day++)
    for (const [pupil, topics] of pupils.entries())
      for (let turn = 0, now = day; turn < SITTING; turn++, answers++, now += 30_000 / DAY_MS) {
        const item = tutor.next(pupil, now);
        if (item === undefined) break;
        const right = random() < topics[topicOf(item)].chance(difficulties[item], now);
        topics[topicOf(item)].practise(right, now);
        if (tutor.take(pupil, item, right, now)) declared.push(knows(pupil, topicOf(item), now));
      }
  const kept = pupils.flatMap((topics, pupil) => topics.map((_, topic) => knows(pupil, topic, DAYS + LATER)));
  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  return `${(answers / PUPILS / TOPICS).toFixed(1)} answers a topic, ${percent(1 - mean(declared))} declared too soon, ${percent(mean(kept))} known later`;
}

for (const [name, world] of Object.entries(WORLDS)) {
  console.log(`${name}\n  Itemwise: ${runCourse(world, itemwise())}`);
  for (const count of [3, 5, 8, 12, 16, 24]) console.log(`  ${count} in a row: ${runCourse(world, inARow(count))}`);
  for (const goal of [0.95, 1 - 1e-4, 1 - 1e-8, 1 - 1e-14])
    console.log(`  BKT to ${goal}: ${runCourse(world, tracing(goal))}`);
}
