import { type Block, Blocks } from "./blocks.ts";
import { countItems, type Filters } from "./filters.ts";
import { isNew } from "./new-items.ts";
import { fitTo, InformationDraw, informationLayout } from "./policies/information.ts";
import type { Scope } from "./pool.ts";
import { ANY_TOPIC, topicsByNeed } from "./quotas.ts";
import { RECENT_LIMIT, type SelectionContext } from "./selection.ts";
import { pin, type Session, type SessionItem } from "./session.ts";
import type { Allowed } from "./item-index.ts";
import { type DoneReason, maxItems, minItems } from "./stopping.ts";
import { KNOWN_ABILITY_SD, LEAST_FIT, PRETEST_REACH, TOWARD_CUT } from "./tuning.ts";

type Wanted = (block: Block) => boolean;

/**
 * The next item or set that the test has not served, pinned, or why there is none. `test` holds the items that count
 * toward its length.
 */
export function pickFresh(
  context: SelectionContext,
  session: Session,
  filters: Filters,
  test: readonly SessionItem[],
): SessionItem[] | DoneReason {
  const { pool, settings, exposure, recent, random } = context;
  const { stop, max_exposure: cap, max_new_share: newShare, quotas } = settings;
  const room = maxItems(stop) - test.length;
  const scored = test.filter(({ pretest }) => !pretest);
  const topics = topicsByNeed(quotas, scored, pool, random);
  const scopesByNeed = scopesFor(topics, filters);

  const pretests = test.length - scored.length;
  const newRoom = newShare * maxItems(stop) - pretests + 1e-9;
  const known = session.ability.sd <= KNOWN_ABILITY_SD || 2 * test.length >= maxItems(stop);
  const tryNew = known && pretests + 1 <= newShare * (test.length + 1) + 1e-9;

  const seen = new Set(session.items.map(({ item }) => item).concat(session.unserved ?? []));
  const usable = usableAfter(seen, context);
  const inShare: Allowed = newShare > 0 ? usable : (item) => usable(item) && !isNew(pool.table, item);
  const blocks = new Blocks(pool, seen, inShare, (item) => filters.admits(item), newRoom);
  const draw = new InformationDraw(pool.table, aimOf(session, context), random, {
    together: (item) => (pool.sets.of(item) ? blocks.of(item)!.items : undefined),
    discount: (item) => (cap < 1 ? exposure.availability(item) : 1),
  });
  const earlier = recent.slice(-RECENT_LIMIT).filter((item) => !seen.has(item));

  /** A retake repeats an item from the learner's earlier tests only when nothing else is left. */
  function best(
    find: (allowed: Allowed) => number,
    longest: number,
    wanted: Wanted,
    mayRepeat = true,
  ): Block | undefined {
    const allowed: Allowed = (item) => {
      // Working out every set's block is slow, and only a request's filters can make a long set much shorter.
      if (!filters.narrowed && (pool.sets.of(item)?.length ?? 1) > longest) return false;
      const block = blocks.of(item);
      return block !== undefined && block.items.length <= longest && wanted(block);
    };
    let item = find((one) => !earlier.includes(one) && allowed(one));
    if (item < 0 && mayRepeat && earlier.length > 0) item = find(allowed);
    return item < 0 ? undefined : blocks.of(item);
  }

  /** New items are scored only where no measured one could take their place. */
  function search(open: Wanted, longest: number): SessionItem[] | undefined {
    for (const scopes of scopesByNeed) {
      const measured = (most: number): Block | undefined =>
        best(
          (allowed) => draw.mostInformative(scopes, allowed),
          most,
          (block) => !block.isNew && open(block),
        );
      const toMeasure = (reach: number, most: number, mayRepeat: boolean): Block | undefined =>
        best(
          (allowed) => draw.bestToMeasure(scopes, allowed, reach),
          most,
          (block) => block.isNew && open(block),
          mayRepeat,
        );
      const block = measured(longest);
      if (block) return pinned((tryNew && toMeasure(PRETEST_REACH, Math.min(longest, newRoom), false)) || block, true);
      const filler = toMeasure(Infinity, longest, true);
      if (filler && !(pool.sets.any && measured(Infinity))) return pinned(filler, false);
    }
    return undefined;
  }

  function pinned({ items }: Block, newArePretest: boolean): SessionItem[] {
    return items.slice(0, room).map((item) => {
      const served = pin(pool.table, item);
      if (newArePretest && served.explore) served.pretest = true;
      return served;
    });
  }

  const tooShort = test.length < minItems(stop);
  const anything: Wanted = () => true;
  const open = cap < 1 ? underCap(context, session, filters, test.length) : anything;
  let found = search(open, room);
  if (found) return found;
  // A set is cut short, and the cap is passed, only for a test that would otherwise be too short.
  if (pool.sets.any && (found = search(open, Infinity))) return tooShort ? found : "max_items";
  if (cap < 1 && (found = search(anything, Infinity))) return tooShort ? found : "max_exposure";
  if (newShare === 0 && scopesByNeed.some((scopes) => draw.bestToMeasure(scopes, usable, Infinity) >= 0))
    return "max_new_share";
  return filters.usedUp === "bank_used_up" && !topics.includes(ANY_TOPIC) ? "topics_used_up" : filters.usedUp;
}

/** Where to look, for each topic in turn. Quotas that the request's topics leave nothing of do not apply to it. */
function scopesFor(topics: number[], filters: Filters): Scope[][] {
  const byTopic = topics
    .map((topic) =>
      topic === ANY_TOPIC ? filters.scopes(informationLayout) : filters.topicScopes(informationLayout, topic),
    )
    .filter((scopes) => scopes.length > 0);
  return byTopic.length > 0 ? byTopic : [filters.scopes(informationLayout)];
}

/** Answers tell two abilities apart best at an item between them, so a test for a decision alone aims toward its cut. */
function aimOf({ ability }: Session, { settings: { stop } }: SelectionContext): Session["ability"] {
  if (stop.cut === undefined || stop.sd !== undefined) return ability;
  return { mean: ability.mean + TOWARD_CUT * (stop.cut - ability.mean), sd: ability.sd };
}

/** Allows the items that a test may take after these: none of them or of their groups, and none that is barred. */
function usableAfter(seen: ReadonlySet<number>, { pool, request, settings: { quotas } }: SelectionContext): Allowed {
  const groups = new Set([...seen].map((item) => pool.group(item)).filter((group) => group >= 0));
  const barred = Object.keys(quotas)
    .filter((topic) => quotas[topic] === 0)
    .map(Number);
  return (item) =>
    !seen.has(item) &&
    !groups.has(pool.group(item)) &&
    !request.exclude?.has(item) &&
    !pool.suspect(item) &&
    (barred.length === 0 || !pool.topicsOf(item).some((topic) => barred.includes(topic)));
}

/** Under a cap the bank can give every test cap·N items. A longer test takes only what leaves some for the others. */
function underCap(context: SelectionContext, { ability }: Session, filters: Filters, length: number): Wanted {
  const { pool, exposure, settings } = context;
  const cap = settings.max_exposure;
  const share = cap * countItems(filters.scopes(informationLayout));
  if (length + 1 <= share) return ({ items }) => items.every((item) => exposure.allows(item, cap, 0));
  const worthIt: Allowed = (item) =>
    isNew(pool.table, item) || fitTo(pool.table, item, ability.mean) >= LEAST_FIT * (1 - exposure.availability(item));
  return ({ items }) => items.every((item) => exposure.allows(item, cap, 1)) && items.some(worthIt);
}
