/**
 * Simulated courses: tsx scripts/evaluate/courses.ts [FIRST_SEED [SEEDS [PUPILS]]]. Pupils sit down daily for six weeks, and stop for the day when
 * their tutor has nothing for them. A topic is known if the true chance on its items is at least 0.75, a month after the end.
 */
import { randomLcg, randomNormal } from "d3-random";
import { clockAt } from "../../src/calibration/learner.ts";
import { scatter } from "../../src/maths/random.ts";
import { mean } from "../../src/maths/statistics.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import { USUAL_STANDARD } from "../../src/records/mastery.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";
import { type World, WORLDS } from "./learners/pupils.ts";

const [TOPICS, ITEMS, DAYS, SITTING, LATER] = [8, 40, 42, 20, 30];
const [FIRST_SEED = 101, SEEDS = 10, PUPILS = 60] = process.argv.slice(2).map(Number);
const KNOWN = 0.75;
const [DAY_MS, START] = [86_400_000, Date.UTC(2026, 0, 1)];

interface Tutor {
  /** Undefined when there is nothing to do. */
  next(pupil: number, day: number): number | undefined;
  /** Says whether the answer made its topic mastered. */
  take(pupil: number, item: number, right: boolean, day: number): boolean;
  /** Its probability that the topic was mastered just after the pupil's latest answer, if it has one. */
  pMastered?(pupil: number, topic: number): number;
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
    pMastered(pupil, topic) {
      const learner = tutor.bank.learner(pupil);
      return tutor.bank.mastery!.pMastered(learner, topic, learner.proficiency.clock);
    },
  };
}

interface Outcome {
  /** Answers a topic, and the shares of topics that were declared too soon and that are known later. */
  answers: number;
  tooSoon: number;
  known: number;
  /** After each answer, the tutor's `pMastered`, and whether the pupil truly met the standard. */
  claims: { claimed: number; met: number }[];
}

function runCourse(world: World, tutor: Tutor, seed: number): Outcome {
  const random = randomLcg(scatter(seed));
  const normal = randomNormal.source(random)();
  const difficulties = Array.from({ length: TOPICS * ITEMS }, () => 0.7 * normal());
  const pupils = Array.from({ length: PUPILS }, () => normal()).map((talent) =>
    Array.from({ length: TOPICS }, () => world(talent, random)),
  );
  const chance = (pupil: number, topic: number, day: number): number =>
    mean(difficulties.slice(topic * ITEMS, (topic + 1) * ITEMS).map((b) => pupils[pupil][topic].chance(b, day)));
  const knows = (pupil: number, topic: number, day: number): number => Number(chance(pupil, topic, day) >= KNOWN);
  const claims: Outcome["claims"] = [];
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
        const claimed = tutor.pMastered?.(pupil, topicOf(item));
        if (claimed !== undefined)
          claims.push({ claimed, met: Number(chance(pupil, topicOf(item), now) >= USUAL_STANDARD.success) });
      }
  const kept = pupils.flatMap((topics, pupil) => topics.map((_, topic) => knows(pupil, topic, DAYS + LATER)));
  return { answers: answers / PUPILS / TOPICS, tooSoon: 1 - mean(declared), known: mean(kept), claims };
}

function meanOutcome(world: World, newTutor: () => Tutor): Outcome {
  const runs = Array.from({ length: SEEDS }, (_, run) => runCourse(world, newTutor(), FIRST_SEED + run));
  const meanOf = (name: "answers" | "tooSoon" | "known"): number => mean(runs.map((run) => run[name]));
  return {
    answers: meanOf("answers"),
    tooSoon: meanOf("tooSoon"),
    known: meanOf("known"),
    claims: runs.flatMap((run) => run.claims),
  };
}

/** The answers that a tutor needs to leave this share known, between the two strictnesses that lie either side of it. */
function answersFor(known: number, outcomes: Outcome[]): string {
  const above = outcomes.findIndex((outcome) => outcome.known >= known);
  if (above < 0) return `over ${outcomes.at(-1)!.answers.toFixed(1)}`;
  if (above === 0) return `under ${outcomes[0].answers.toFixed(1)}`;
  const [low, high] = [outcomes[above - 1], outcomes[above]];
  const share = (known - low.known) / (high.known - low.known);
  return (low.answers + share * (high.answers - low.answers)).toFixed(1);
}

const STREAKS = [3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24];
const GOALS = [1.3, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14].map((nines) => 1 - 10 ** -nines);
const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

for (const [name, world] of Object.entries(WORLDS)) {
  const { answers, tooSoon, known, claims } = meanOutcome(world, itemwise);
  const streaks = STREAKS.map((count) => meanOutcome(world, () => inARow(count)));
  const traced = GOALS.map((goal) => meanOutcome(world, () => tracing(goal)));
  console.log(
    `${name}: ${percent(tooSoon)} declared too soon (three in a row ${percent(streaks[0].tooSoon)}), ` +
      `${percent(known)} known later, after ${answers.toFixed(1)} answers a topic ` +
      `(n in a row ${answersFor(known, streaks)}, BKT ${answersFor(known, traced)})`,
  );
  const fifths = [0, 1, 2, 3, 4].map((fifth) =>
    mean(claims.flatMap(({ claimed, met }) => (Math.min(4, Math.floor(5 * claimed)) === fifth ? met : []))),
  );
  console.log(`  truly at the standard, for p_mastered in each fifth from 0 to 1: ${fifths.map(percent).join(", ")}`);
}
