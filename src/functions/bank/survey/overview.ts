import { binOf, emptyBins, findGaps, leadFor, SCALE } from "../../../calibration/review/coverage.ts";
import { overviewSchema, type Overview, type Status } from "../../../api/survey.ts";
import type { LiveBank } from "../live-bank.ts";
import { Mark, type ItemIndex } from "./item-index.ts";

const SAMPLED_LEARNERS = 2000;
const MOST_TOPICS = 100;
const ENOUGH = { bank: 10, topic: 1 };

/** A bank's items and learners on one scale, and the stretches of it that are short of items. */
export async function overview(bank: LiveBank, index: ItemIndex, topic?: string): Promise<Overview> {
  const [learners] = await Promise.all([latestLearners(bank), index.update()]);
  const { table } = bank.model;
  const chosen = topic === undefined ? undefined : bank.items.topics.indexOf(topic);
  const byTopic = new Map(largestTopics(bank, index.size).map((number) => [number, emptyBins()]));
  const items = emptyBins();
  let [unknown, placed, discriminations, guessings] = [0, 0, 0, 0];
  for (let item = 0; item < index.size; item++) {
    if (index.marks[item] & (Mark.retired | Mark.unsubmitted)) continue;
    const shown = chosen === undefined || table.topics[item].includes(chosen);
    if (table.responses(item) === 0 && !(index.marks[item] & Mark.foreseen)) {
      if (shown) unknown++;
      continue;
    }
    const bin = binOf(table.difficulty(item));
    if (shown) items[bin]++;
    for (const number of table.topics[item]) if (byTopic.has(number)) byTopic.get(number)![bin]++;
    placed++;
    discriminations += table.discrimination(item);
    guessings += table.guessing(item);
  }

  const { mode, target_success } = bank.settings;
  const lead =
    mode === "assessment" || placed === 0 ? 0 : leadFor(target_success, discriminations / placed, guessings / placed);
  const enough = topic === undefined ? ENOUGH.bank : ENOUGH.topic;
  return {
    scale: SCALE,
    learners,
    items,
    unknown,
    enough,
    gaps: findGaps(learners, items, lead, enough),
    topics: Array.from(byTopic, ([number, bins]) => ({
      topic: bank.items.topics[number],
      items: bins,
      gaps: findGaps(learners, bins, lead, ENOUGH.topic),
    })),
    statuses: countStatuses(index),
  };
}

async function latestLearners(bank: LiveBank): Promise<number[]> {
  const statuses = await bank.statuses();
  const each = Math.ceil(SAMPLED_LEARNERS / statuses.length);
  const pages = await Promise.all(
    bank.shards().map((shard, number) => shard.learners(Math.max(0, statuses[number].learners - each), each)),
  );
  const bins = emptyBins();
  for (const { entries } of pages)
    for (const { ability, responses } of entries) if (responses > 0) bins[binOf(ability.mean)]++;
  return bins;
}

function largestTopics(bank: LiveBank, size: number): number[] {
  const counts = new Int32Array(bank.items.topics.length);
  for (let item = 0; item < size; item++) for (const topic of bank.model.table.topics[item]) counts[topic]++;
  return [...counts.keys()]
    .filter((topic) => counts[topic] > 0)
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, MOST_TOPICS);
}

function countStatuses(index: ItemIndex): Overview["statuses"] {
  const count = (status: Status): number => {
    const has = index.test(status);
    let found = 0;
    for (let item = 0; item < index.size; item++) if (has(item)) found++;
    return found;
  };
  const statuses = overviewSchema.shape.statuses.keyType.options;
  return Object.fromEntries(statuses.map((status) => [status, count(status)])) as Overview["statuses"];
}
