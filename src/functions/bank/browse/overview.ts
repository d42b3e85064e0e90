import { findGaps, histogram, leadFor, SCALE } from "../../../calibration/review/coverage.ts";
import { overviewSchema, type Coverage, type Overview, type Status } from "../../../api/browse.ts";
import { sum } from "../../../maths/statistics.ts";
import type { LiveBank } from "../live-bank.ts";
import { Trait, type StatusIndex } from "./status-index.ts";

const SAMPLED_LEARNERS = 2000;
const TOPIC_STEP = 250;
const ENOUGH = { bank: 10, topic: 1 };

/** Some items: the difficulties of those that are on the scale, and how many are not. */
interface ItemCounts {
  difficulties: number[];
  unknown: number;
}

const noItems = (): ItemCounts => ({ difficulties: [], unknown: 0 });

/** A bank's items and learners on one scale, and the ranges of it that are short of items. */
export async function overview(bank: LiveBank, index: StatusIndex, topic?: string): Promise<Overview> {
  const [abilities] = await Promise.all([latestAbilities(bank), index.update()]);
  const { whole, byTopic, discrimination, guessing } = countItems(bank, index);
  const { mode, target_success } = bank.settings;
  const lead = mode === "assessment" ? 0 : leadFor(target_success, discrimination, guessing);
  const wanted = Float64Array.from(abilities, (ability) => ability - lead).sort();

  await bank.pause();
  const topics: Overview["topics"] = [];
  for (const [number, counts] of byTopic)
    if (
      topics.push({ topic: bank.items.topics[number], ...coverageOf(counts, wanted, ENOUGH.topic) }) % TOPIC_STEP ===
      0
    )
      await bank.pause();
  const chosen = topic === undefined ? whole : (byTopic.get(bank.items.topics.indexOf(topic)) ?? noItems());
  const enough = topic === undefined ? ENOUGH.bank : ENOUGH.topic;
  return {
    scale: SCALE,
    learners: histogram(abilities),
    enough,
    ...coverageOf(chosen, wanted, enough),
    topics: topics.sort((a, b) => (b.short ?? -1) - (a.short ?? -1) || a.total - b.total),
    statuses: countStatuses(index),
  };
}

/** Nothing can be said of learners' needs while there are items, and none of them is on the scale. */
function coverageOf({ difficulties, unknown }: ItemCounts, wanted: Float64Array, enough: number): Coverage {
  const known = wanted.length > 0 && (difficulties.length > 0 || unknown === 0);
  const gaps = known ? findGaps(wanted, difficulties, enough) : [];
  const short = Math.round(wanted.length * sum(gaps.map(({ learners }) => learners))) / wanted.length;
  const total = difficulties.length + unknown;
  return { total, items: histogram(difficulties), unknown, gaps, short: known ? short : null };
}

/** The items that are not retired, with their mean discrimination and guessing. A topic may have none left. */
function countItems(
  bank: LiveBank,
  index: StatusIndex,
): { whole: ItemCounts; byTopic: Map<number, ItemCounts>; discrimination: number; guessing: number } {
  const { table } = bank.model;
  const [whole, byTopic] = [noItems(), new Map<number, ItemCounts>()];
  let [discriminations, guessings] = [0, 0];
  for (let item = 0; item < index.size; item++) {
    const retired = index.traits[item] & Trait.retired;
    const placed = !retired && (table.responses(item) > 0 || index.traits[item] & Trait.hasPrior);
    const count = (counts: ItemCounts): void => {
      if (placed) counts.difficulties.push(table.difficulty(item));
      else if (!retired) counts.unknown++;
    };
    count(whole);
    for (const topic of table.topics[item]) count(byTopic.get(topic) ?? byTopic.set(topic, noItems()).get(topic)!);
    if (!placed) continue;
    discriminations += table.discrimination(item);
    guessings += table.guessing(item);
  }
  const placed = whole.difficulties.length;
  return { whole, byTopic, discrimination: discriminations / placed || 1, guessing: guessings / placed || 0 };
}

async function latestAbilities(bank: LiveBank): Promise<number[]> {
  const statuses = await bank.statuses();
  const everyone = sum(statuses.map(({ learners }) => learners));
  const pages = await Promise.all(
    bank.shards().map((shard, number) => {
      const { learners } = statuses[number];
      const share = Math.ceil(learners * Math.min(1, SAMPLED_LEARNERS / everyone));
      return shard.learners(learners - share, share, {}, NaN);
    }),
  );
  return pages.flatMap(({ entries }) =>
    entries.flatMap(({ ability, responses }) => (responses > 0 ? ability.mean : [])),
  );
}

function countStatuses(index: StatusIndex): Overview["statuses"] {
  const count = (status: Status): number => {
    const has = index.test(status);
    let found = 0;
    for (let item = 0; item < index.size; item++) if (has(item)) found++;
    return found;
  };
  const statuses = overviewSchema.shape.statuses.keyType.options;
  return Object.fromEntries(statuses.map((status) => [status, count(status)])) as Overview["statuses"];
}
