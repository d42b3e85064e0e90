import { describeValues } from "../calibration/bank/describe-values.ts";
import type { Belief } from "../maths/gaussian.ts";
import { Filters } from "./filters.ts";
import { pickFresh } from "./fresh-items.ts";
import type { SelectionContext } from "./selection.ts";
import { begin, isClosed, isPending, progressOf, type Session, type SessionItem } from "./session.ts";
import { maxItems, stopReason } from "./stopping.ts";
import { NARROWEST_PRIOR } from "./tuning.ts";

/**
 * The items that a test taker should see now: first those that wait for an answer, then fresh ones. With none, the
 * session's `end` says why. A set enters the test whole, so it is finished before a stopping rule takes effect.
 */
export function nextInTest(context: SelectionContext, session: Session): SessionItem[] {
  if (isClosed(session)) return [];
  const { pool, settings, request, exposure, now } = context;
  if (session.items.length === 0) begin(session, scorePrior(context), now);
  session.longest = maxItems(settings.stop);
  const filters = new Filters(pool, request);
  const answered = session.items.filter(({ score }) => score !== null);
  const waiting = session.items.filter(
    (served) => isPending(served) && filters.admits(served.item) && !pool.suspect(served.item),
  );
  const room = Math.max(0, Math.min(request.count, session.longest - answered.length));
  let reason = stopReason(settings.stop, progressOf(session));
  const capped = settings.max_exposure < 1;
  while (reason === undefined && waiting.length < room) {
    if (capped && !session.counted) {
      exposure.beginTest();
      session.counted = true;
    }
    const fresh = pickFresh(context, session, filters, answered.concat(waiting));
    if (typeof fresh === "string") reason = fresh;
    else {
      session.items.push(...fresh);
      waiting.push(...fresh);
      if (capped) for (const { item } of fresh) exposure.serve(item, settings.max_exposure);
    }
  }
  const items = waiting.slice(0, room);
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

function scorePrior({ settings, values }: SelectionContext): Belief {
  if (settings.score_prior) return settings.score_prior;
  const { learner_mean: mean, learner_sd: sd } = describeValues(values);
  return { mean, sd: Math.max(sd, NARROWEST_PRIOR) };
}
