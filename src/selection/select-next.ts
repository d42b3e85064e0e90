import { clockAt, expectedTimeMs, overallAbility, predict } from "../calibration/learner.ts";
import { averagedSlope, probability } from "../irt/curve.ts";
import { nextInTest } from "./assessment.ts";
import { Course } from "./course.ts";
import { Filters } from "./filters.ts";
import { nextInPractice } from "./practice.ts";
import type { Selection, SelectionContext, ServedItem } from "./selection.ts";
import { newSession } from "./session.ts";

/** Chooses a learner's next items. In a test, it records what it serves in the session and the exposure account. */
export function selectNext(context: SelectionContext): Selection {
  return context.settings.mode === "assessment" ? selectInTest(context) : selectInPractice(context);
}

function selectInPractice(context: SelectionContext): Selection {
  const { pool, learner, memoryOf, values, request, now } = context;
  const filters = new Filters(pool, request);
  const course = context.settings.policy === "mastery" ? new Course(context, filters) : undefined;
  const followed = course?.exists ? course : undefined;
  const items = nextInPractice(context, filters, followed).map(({ item, explore }): ServedItem => ({
    item,
    pCorrect: predict(learner, memoryOf(item), item, pool.table, values, now),
    timeMs: expectedTimeMs(learner, item, pool.table, values),
    explore,
  }));
  const ability = overallAbility(learner, values, clockAt(learner, now));
  if (items.length > 0) return { items, ability, done: false };
  return { items, ability, done: true, reason: filters.usedUp, ...followed?.ending() };
}

function selectInTest(context: SelectionContext): Selection {
  const { pool, learner, values, session = newSession() } = context;
  const served = nextInTest(context, session);
  const { ability } = session;
  const items = served.map(({ item, a, b, c, explore }): ServedItem => ({
    item,
    pCorrect: probability(averagedSlope(a, ability.sd), c, ability.mean - b),
    timeMs: expectedTimeMs(learner, item, pool.table, values),
    explore: explore === true,
  }));
  return session.end ? { items, ability, done: true, reason: session.end.reason } : { items, ability, done: false };
}
