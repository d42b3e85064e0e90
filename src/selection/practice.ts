import { randomNormal } from "d3-random";
import { learnerTopics, overallAbility, topicAbility, wasMissed } from "../calibration/learner.ts";
import { clamp } from "../maths/clamp.ts";
import { shuffle } from "../maths/random.ts";
import type { Course } from "./course.ts";
import { countItems, type Filters } from "./filters.ts";
import { isNew } from "./new-items.ts";
import { efficiencyLayout, pickEfficient } from "./policies/efficiency.ts";
import { targetLayout } from "./policies/shortlist.ts";
import { pickForTarget } from "./policies/target-success.ts";
import type { Scope } from "./pool.ts";
import { type Choice, RECENT_LIMIT, type SelectionContext } from "./selection.ts";
import type { Allowed } from "./item-index.ts";
import {
  EASY_WINDOW,
  GROUP_WINDOW,
  MISSED_SHARE,
  SHORTEST_WINDOW,
  TOO_HARD,
  TOPIC_DRAW_WIDTH,
  WEAK_TOPICS_TRIED,
} from "./tuning.ts";

/** The next items for practice. A set that is begun goes on to its end. There are none only if the filters leave none. */
export function nextInPractice(context: SelectionContext, filters: Filters, course?: Course): Choice[] {
  const { pool, settings, request, recent, random } = context;
  const bandit = settings.policy === "apme";
  const layout = bandit ? efficiencyLayout : targetLayout;
  const pick = bandit ? pickEfficient : pickForTarget;
  const taken: number[] = [];
  const choices: Choice[] = [];

  /** Allows all but the latest `window` items and their sets, and the groups of the very latest. */
  function notRecent(window: number, groupWindow: number): Allowed {
    const avoided = (window > 0 ? recent.slice(-window) : []).concat(taken);
    const latest = groupWindow > 0 ? avoided.slice(-groupWindow - taken.length) : [];
    const groups = latest.map((item) => pool.group(item)).filter((group) => group >= 0);
    const sets =
      pool.sets.any && window > 0 ? new Set(recent.slice(-window).map((item) => pool.sets.of(item))) : undefined;
    sets?.delete(undefined);
    return (item) =>
      !avoided.includes(item) &&
      !sets?.has(pool.sets.of(item)) &&
      !request.exclude?.has(item) &&
      (groups.length === 0 || !groups.includes(pool.group(item)));
  }

  /** The first step of an item's set that can be served, or the first after that item. */
  function stepOf(item: number, after: boolean): Choice | undefined {
    const set = pool.sets.of(item);
    const step = set
      ?.slice(after ? set.indexOf(item) + 1 : 0)
      .find((one) => filters.admits(one) && !taken.includes(one));
    return step === undefined ? undefined : { item: step, explore: isNew(pool.table, step) };
  }

  function pickFrom(scopes: Scope[], wanted?: Allowed): Choice | undefined {
    const size = countItems(scopes);
    const avoiding = (window: number, groupWindow: number): Choice | undefined => {
      const allowed = notRecent(window, groupWindow);
      return pick(context, scopes, wanted ? (item) => allowed(item) && wanted(item) : allowed);
    };
    const widest = windowFor(size);
    let choice = avoiding(widest, GROUP_WINDOW) ?? avoiding(widest, 0);
    // Where all that is left is too hard, easy items come back sooner. The same window is tried again first,
    // as a shortlist is only a sample. A short quiz is first seen whole.
    if (size > SHORTEST_WINDOW && recent.length >= 2 * EASY_WINDOW)
      for (let window = widest; window >= EASY_WINDOW && (choice?.shortfall ?? 0) > TOO_HARD; window >>= 1)
        choice = avoiding(window, GROUP_WINDOW) ?? choice;
    // With everything seen lately, practice repeats what was seen longest ago.
    for (let window = 2 * Math.min(widest, size); choice === undefined && window > 0;) {
      window >>= 1;
      choice = avoiding(window >> 1, 0);
    }
    return choice;
  }

  /** The bandit has to come back to its best arms, so it avoids fewer items. */
  function windowFor(size: number): number {
    return bandit
      ? clamp(Math.floor(size / 4), 1, SHORTEST_WINDOW)
      : clamp(Math.floor(size / 10), SHORTEST_WINDOW, RECENT_LIMIT);
  }

  function pickFreely(): Choice | undefined {
    const scopes = filters.scopes(layout);
    shuffle(scopes, random);
    let choice: Choice | undefined;
    if (request.weakTopics) {
      const allowed = notRecent(windowFor(countItems(scopes)), GROUP_WINDOW);
      for (const topic of weakestTopics(context)) choice ??= pick(context, filters.topicScopes(layout, topic), allowed);
    }
    return choice ?? pickFrom(scopes);
  }

  function pickInCourse(course: Course): Choice | undefined {
    for (const topic of course.order()) {
      const scopes = filters.topicScopes(layout, topic);
      const choice = missedOn(topic) ?? pickFrom(scopes, (item) => !course.isAhead(item)) ?? pickFrom(scopes);
      if (choice) return choice;
    }
    return undefined;
  }

  /** Now and then, the earliest recent item of the topic that the learner has not yet put right. */
  function missedOn(topic: number): Choice | undefined {
    if (random() >= MISSED_SHARE) return undefined;
    const allowed = notRecent(EASY_WINDOW, GROUP_WINDOW);
    const item = recent.find(
      (one) =>
        pool.topicsOf(one).includes(topic) && filters.admits(one) && allowed(one) && wasMissed(context.memoryOf(one)),
    );
    return item === undefined ? undefined : { item, explore: false };
  }

  function pickAfresh(): Choice | undefined {
    const choice = course ? pickInCourse(course) : pickFreely();
    return choice && (stepOf(choice.item, false) ?? choice);
  }

  while (choices.length < request.count) {
    const last = taken.at(-1) ?? recent.at(-1);
    const choice = (last === undefined ? undefined : stepOf(last, true)) ?? pickAfresh();
    if (choice === undefined) break;
    choices.push(choice);
    taken.push(choice.item);
  }
  return choices;
}

/** The topics on which one draw from the learner's beliefs lies below their overall ability, lowest first. */
function weakestTopics({ learner, values, request, random }: SelectionContext): number[] {
  const normal = randomNormal.source(random)();
  const overall = overallAbility(learner, values);
  return (request.topics?.length ? request.topics : learnerTopics(learner))
    .map((topic) => {
      const { mean, sd } = topicAbility(learner, topic, values);
      return { topic, draw: mean + TOPIC_DRAW_WIDTH * sd * normal() };
    })
    .filter(({ draw }) => draw < overall.mean)
    .sort((one, other) => one.draw - other.draw)
    .slice(0, WEAK_TOPICS_TRIED)
    .map(({ topic }) => topic);
}
