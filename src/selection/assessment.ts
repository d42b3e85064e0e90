import { countItems, Filters } from "./filters.ts";
import { isNew, KNOWN_ABILITY_SD } from "./new-items.ts";
import { fitTo, InformationDraw, informationLayout } from "./policies/information.ts";
import { ANY_TOPIC, topicsByNeed } from "./quotas.ts";
import { type DoneReason, RECENT_LIMIT, type SelectionContext } from "./selection.ts";
import { isClosed, isPending, pin, type Session, type SessionItem } from "./session.ts";
import type { Allowed } from "./shelf.ts";
import { maxItems, minItems, stopReason } from "./stopping.ts";

/** A new item is tried out on learners within this many logits, plus its own sd, of its difficulty. */
const NEAR = 1;
/** An item at its cap must give a test of open length at least this share of its peak information. */
const LEAST_FIT = 0.3;

/**
 * The items that a test taker should see now: first those served and not yet answered, then fresh ones. With none, the
 * session's `end` says why.
 */
export function nextInTest(context: SelectionContext, session: Session): SessionItem[] {
  if (isClosed(session)) return [];
  const { pool, settings, request, exposure } = context;
  const filters = new Filters(pool, request);
  const answered = session.items.filter(({ score }) => score !== null);
  const pending = session.items.filter((served) => isPending(served) && filters.admits(served.item));
  const room = Math.min(request.count, maxItems(settings.stop) - answered.length);
  const items = pending.slice(0, Math.max(0, room));
  let reason = stopReason(settings.stop, session.ability, answered.length);
  const capped = settings.max_exposure < 1;
  while (reason === undefined && items.length < room) {
    if (capped && !session.counted) {
      exposure.beginTest();
      session.counted = true;
    }
    const item = pickFresh(context, session, filters, answered.concat(items));
    if (typeof item === "string") reason = item;
    else {
      const served = pin(pool.table, item);
      session.items.push(served);
      items.push(served);
      if (capped) exposure.serve(item, settings.max_exposure);
    }
  }
  if (items.length > 0) {
    if (session.end) delete session.end;
    return items;
  }
  session.end = { reason: reason!, cut: settings.stop.cut };
  // The next request may name other items, and a test that never began may yet get some.
  if (answered.length === 0 || (filters.narrowed && reason!.endsWith("used_up"))) session.end.open = true;
  else if (session.counted) exposure.endTest();
  return items;
}

/** An item that the test has not served, or why there is none. `test` holds the items that count toward its length. */
function pickFresh(
  context: SelectionContext,
  session: Session,
  filters: Filters,
  test: readonly SessionItem[],
): number | DoneReason {
  const { pool, settings, request, exposure, recent, random } = context;
  const { stop, max_exposure: cap, max_new_share: newShare, quotas } = settings;
  const draw = new InformationDraw(pool.table, session.ability, random, (item) =>
    cap < 1 ? exposure.availability(item) : 1,
  );
  const topics = topicsByNeed(quotas, test, pool, random);
  const unseen = unseenIn(session, context);
  const barred = Object.keys(quotas)
    .filter((topic) => quotas[topic] === 0)
    .map(Number);
  const fresh: Allowed = (item) =>
    unseen(item) &&
    !request.exclude?.has(item) &&
    (barred.length === 0 || !pool.topicsOf(item).some((topic) => barred.includes(topic)));

  const newSoFar = test.reduce((count, { explore }) => (explore ? count + 1 : count), 0);
  const known = session.ability.sd <= KNOWN_ABILITY_SD || 2 * test.length >= maxItems(stop);
  const tryNew = known && newSoFar + 1 <= newShare * (test.length + 1) + 1e-9;

  const earlier = recent.slice(-RECENT_LIMIT);

  function search(allowed: Allowed, mayBeNew = newShare > 0): number {
    // A retake repeats an item from the learner's earlier tests only when nothing else is left.
    const unmet: Allowed = (item) => allowed(item) && !earlier.includes(item);
    let looked = false;
    for (const topic of [...topics, undefined]) {
      // Quotas that the request's topics leave nothing of do not apply to it.
      if (topic === undefined && looked) break;
      const free = topic === undefined || topic === ANY_TOPIC;
      const scopes = free ? filters.scopes(informationLayout) : filters.topicScopes(informationLayout, topic);
      looked ||= scopes.length > 0;
      let item = tryNew ? draw.bestToMeasure(scopes, unmet, NEAR) : -1;
      for (const among of [unmet, allowed]) if (item < 0) item = draw.mostInformative(scopes, among);
      for (const among of [unmet, allowed])
        if (item < 0 && mayBeNew) item = draw.bestToMeasure(scopes, among, Infinity);
      if (item >= 0) return item;
    }
    return -1;
  }

  let allowed = fresh;
  if (cap < 1) {
    // Under a cap the bank can give every test cap·N items. A longer test takes only what leaves some for the others.
    const spare = test.length + 1 > cap * countItems(filters.scopes(informationLayout)) ? 1 : 0;
    // A test of open length would go on to use up items that tell it nothing, and leave later tests without them.
    const openLength = (stop.sd !== undefined || stop.cut !== undefined) && test.length >= minItems(stop);
    const worthIt: Allowed = (item) =>
      isNew(pool.table, item) ||
      fitTo(pool.table, item, session.ability.mean) >= LEAST_FIT * (1 - exposure.availability(item));
    allowed = (item) => exposure.allows(item, cap, spare) && fresh(item) && (!openLength || worthIt(item));
  }
  let item = search(allowed);
  if (item >= 0) return item;
  if (cap < 1 && (item = search(fresh)) >= 0) return test.length < minItems(stop) ? item : "max_exposure";
  if (newShare === 0 && search(fresh, true) >= 0) return "max_new_share";
  return filters.usedUp === "bank_used_up" && !topics.includes(ANY_TOPIC) ? "topics_used_up" : filters.usedUp;
}

/** Allows the items that the test taker has not seen in this test, and that share no group with one. */
function unseenIn(session: Session, { pool }: SelectionContext): Allowed {
  const seen = session.items.map(({ item }) => item).concat(session.unserved ?? []);
  const groups = seen.map((item) => pool.group(item)).filter((group) => group >= 0);
  return (item) => !seen.includes(item) && (groups.length === 0 || !groups.includes(pool.group(item)));
}
