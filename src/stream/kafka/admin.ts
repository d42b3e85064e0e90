import type kafkajs from "kafkajs";
import { InputError } from "../../records/input-error.ts";
import type { Connection } from "./connection.ts";

export interface TopicSpec {
  name: string;
  partitions: number;
  config: Record<string, string>;
  /** Further settings, which are left out if the cluster does not allow them. */
  preferred: Record<string, string>;
}

/** Where a group that has read nothing begins, in every partition. */
export type Start = "earliest" | "latest" | number | Date;

interface DescribesGroups {
  describeGroups(request: { groupIds: string[] }): Promise<kafkajs.GroupDescriptions>;
}

/** -1 leaves it to the broker. */
const DEFAULT_REPLICAS = -1;
/** How a cluster says that it will never make a topic like this one. */
const NOT_ALLOWED = new Set(["POLICY_VIOLATION", "INVALID_CONFIG", "INVALID_PARTITIONS"]);

async function withAdmin<Result>(
  { kafka }: Connection,
  work: (admin: kafkajs.Admin) => Promise<Result>,
): Promise<Result> {
  const admin = kafka.admin();
  await admin.connect();
  const result = await work(admin);
  await admin.disconnect();
  return result;
}

/** How many partitions each topic has, or undefined where there is no such topic. Asking creates none. */
export async function partitionCounts(connection: Connection, topics: string[]): Promise<(number | undefined)[]> {
  const cluster = await connection.cluster();
  await cluster.refreshMetadata();
  const { topicMetadata } = await (await cluster.findControllerBroker()).metadata([]);
  return topics.map((name) => topicMetadata.find(({ topic }) => topic === name)?.partitionMetadata.length);
}

/** Another process may be making the same topic, which is no failure. */
export async function createTopic(connection: Connection, spec: TopicSpec): Promise<void> {
  const { name, partitions, config, preferred } = spec;
  const configEntries = Object.entries({ ...config, ...preferred }).map(([name, value]) => ({ name, value }));
  const topics = [{ topic: name, numPartitions: partitions, replicationFactor: DEFAULT_REPLICAS, configEntries }];
  try {
    await withAdmin(connection, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  } catch (error) {
    const cause = ((error as AggregateError).errors?.[0] ?? error) as kafkajs.KafkaJSProtocolError;
    if (!NOT_ALLOWED.has(cause.type)) throw cause;
    if (Object.keys(preferred).length > 0) return createTopic(connection, { ...spec, preferred: {} });
    const asked = [`partitions=${partitions}`, ...configEntries.map(({ name, value }) => `${name}=${value}`)];
    throw new InputError(
      `The cluster does not allow the topic ${name} with ${asked.join(", ")} (${cause.type}). Pass other --partitions, or make the topic yourself.`,
    );
  }
}

export async function growTopic(connection: Connection, topic: string, count: number): Promise<void> {
  await withAdmin(connection, (admin) => admin.createPartitions({ topicPartitions: [{ topic, count }] }));
}

/** The client id of each member of a group. */
export async function clientIdsIn(connection: Connection, groupId: string): Promise<string[]> {
  const coordinator = await (await connection.cluster()).findGroupCoordinator({ groupId });
  const { groups } = await (coordinator as unknown as DescribesGroups).describeGroups({ groupIds: [groupId] });
  return groups[0].members.map(({ clientId }) => clientId);
}

/** Stores a group's first offsets, unless it has some, so that "latest" keeps its meaning across a restart. */
export async function pinStart(connection: Connection, groupId: string, topic: string, start: Start): Promise<void> {
  if (start === "earliest") return;
  const offsets = await withAdmin(connection, async (admin) => {
    const [{ partitions }] = await admin.fetchOffsets({ groupId, topics: [topic] });
    if (partitions.some(({ offset }) => offset !== "-1")) return [];
    if (start instanceof Date) return admin.fetchTopicOffsetsByTimestamp(topic, start.getTime());
    return (await admin.fetchTopicOffsets(topic)).map(({ partition, high }) => ({
      partition,
      offset: start === "latest" ? high : String(Math.min(start, Number(high))),
    }));
  });
  if (offsets.length === 0) return;
  const coordinator = await (await connection.cluster()).findGroupCoordinator({ groupId });
  const partitions = offsets.map(({ partition, offset }) => ({ partition, offset }));
  await coordinator.offsetCommit({ groupId, groupGenerationId: -1, memberId: "", topics: [{ topic, partitions }] });
}
