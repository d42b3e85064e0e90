import { setTimeout as sleep } from "node:timers/promises";
import { createTopic, growTopic, partitionCounts, type TopicSpec } from "./kafka/admin.ts";
import type { Connection } from "./kafka/connection.ts";

export type Names = Record<"evidence" | "state" | "estimates" | "deadLetters" | "processors" | "bridge", string>;

const CREATED_POLLS = 50;
/**
 * A segment is compacted only once it is closed, and a takeover reads all that is not, so segments should be small. This
 * is the smallest that Confluent Cloud allows.
 */
const SEGMENT_BYTES = 50 * 2 ** 20;
const COMPACTED = { config: { "cleanup.policy": "compact" }, preferred: { "segment.bytes": String(SEGMENT_BYTES) } };
/** The shards' logs are the record, so a day is only a buffer. */
const BUFFERED = { config: { "cleanup.policy": "delete" }, preferred: { "retention.ms": String(86_400_000) } };

/** The topics and groups under a prefix. Transactional ids begin with the processors' group. */
export function namesUnder(prefix: string): Names {
  return {
    evidence: `${prefix}.evidence`,
    state: `${prefix}.state`,
    estimates: `${prefix}.estimates`,
    deadLetters: `${prefix}.dead-letters`,
    processors: `${prefix}.processors`,
    bridge: `${prefix}.bridge`,
  };
}

/** Makes the topics that are missing, and gives the number of evidence partitions. Each needs a state partition. */
export async function ensureTopics(connection: Connection, names: Names, wanted: number): Promise<number> {
  const [partitions = wanted] = await partitionCounts(connection, [names.evidence]);
  const specs: TopicSpec[] = [
    { name: names.evidence, partitions, ...BUFFERED },
    { name: names.state, partitions, ...COMPACTED },
    { name: names.estimates, partitions, ...COMPACTED },
    { name: names.deadLetters, partitions: 1, config: {}, preferred: {} },
  ];
  const topics = specs.map(({ name }) => name);
  for (let poll = 0; poll < CREATED_POLLS; poll++, await sleep(100)) {
    const counts = await partitionCounts(connection, topics);
    const [evidence = 0, state = 0] = counts;
    const missing = specs.filter((_, index) => !counts[index]);
    if (missing.length === 0 && state >= evidence) return evidence;
    if (poll > 0) continue;
    for (const spec of missing) await createTopic(connection, spec);
    if (state > 0 && state < partitions) await growTopic(connection, names.state, partitions);
  }
  throw new Error(`The topics are not ready. ${names.state} needs as many partitions as ${names.evidence}.`);
}
