import { sum } from "../maths/statistics.ts";
import type { Random } from "../maths/random.ts";
import type { Pool } from "./pool.ts";
import type { SelectionSettings } from "./selection.ts";
import type { SessionItem } from "./session.ts";

/** Stands for the part of a test that quotas leave free. */
export const ANY_TOPIC = -1;

/** Weights that add up to this much fill a test, as three shares of 0.33 do. */
const WHOLE_TEST = 0.98;

/** The only topics that a test may use. Undefined if the quotas leave a part of it free. */
export function confiningTopics(quotas: SelectionSettings["quotas"]): number[] | undefined {
  if (sum(Object.values(quotas)) < WHOLE_TEST) return undefined;
  return Object.keys(quotas)
    .filter((topic) => quotas[topic] > 0)
    .map(Number);
}

/**
 * The topics that a test's next item may come from, the one furthest behind its share first. Weights that add up to
 * less than 1 are shares, and leave the rest of the test free.
 */
export function topicsByNeed(
  quotas: SelectionSettings["quotas"],
  served: readonly SessionItem[],
  pool: Pool,
  random: Random,
): number[] {
  const needs = new Map<number, number>();
  let total = 0;
  for (const topic in quotas) total += quotas[topic];
  const free = total < WHOLE_TEST ? 1 - total : 0;
  const scale = (served.length + 1) / (total + free);
  for (const topic in quotas) if (quotas[topic] > 0) needs.set(Number(topic), quotas[topic] * scale + 1e-6 * random());
  for (const { item } of served) {
    for (const topic of pool.topicsOf(item)) {
      const need = needs.get(topic);
      if (need !== undefined) needs.set(topic, need - 1);
    }
  }
  // The free part goes first only when no topic is behind.
  if (free > 0) needs.set(ANY_TOPIC, 1e-3);
  return [...needs.keys()].sort((one, other) => needs.get(other)! - needs.get(one)!);
}
