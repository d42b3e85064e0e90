import { setTimeout as sleep } from "node:timers/promises";
import { Scope } from "../scope.ts";
import { RETRY, type Connection } from "./connection.ts";
import { FetchedBatch } from "./patches.ts";

export interface Incoming {
  key: Buffer | null;
  value: Buffer | null;
  offset: string;
  timestamp: string;
}

export interface Delivery {
  partition: number;
  messages: Incoming[];
  /** Messages in the partition after these. */
  lag: number;
  /** Stores the group's offset as past these messages. */
  acknowledge(): Promise<void>;
}

/** A member's work for as long as it holds one set of partitions. */
export interface Tenure {
  /** Nothing more is fetched until it returns. It may take any time, as heartbeats go on meanwhile. */
  take(delivery: Delivery): Promise<void>;
  /** Called before a clean stop. */
  finish?(): Promise<void>;
}

/** Of the bytes that the broker holds, which may be compressed. One record batch always comes, whatever its size. */
export interface FetchSizes {
  maxBytesPerPartition: number;
  maxBytes: number;
}

export interface Membership {
  group: string;
  topic: string;
  clientId?: string;
  sessionMs: number;
  fetchSizes: FetchSizes;
  /** How many partitions are handled at once. */
  concurrency: number;
  /** The scope ends when the partitions are taken away. */
  assigned(partitions: number[], scope: Scope): Tenure;
}

/** Also how long a rebalance or a stop waits for an idle member. */
const FETCH_WAIT_MS = 1000;
const FINISH_MS = 5000;
const LEAVE_MS = 2 * FETCH_WAIT_MS;
/** For Itemwise's own topics. */
export const FETCH_SIZES: FetchSizes = { maxBytesPerPartition: 4 * 2 ** 20, maxBytes: 16 * 2 ** 20 };
const READ_COMMITTED = 1;
const REJOIN = new Set(["REBALANCE_IN_PROGRESS", "ILLEGAL_GENERATION", "UNKNOWN_MEMBER_ID"]);

function within(ms: number, work: Promise<unknown> | undefined): Promise<unknown> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}

/** Reads committed messages as a member of a group, until `stopped` settles or the connection fails. */
export async function consume(
  connection: Connection,
  membership: Membership,
  stopped: Promise<unknown>,
): Promise<void> {
  const { group, topic, sessionMs, concurrency, clientId } = membership;
  const heartbeatMs = Math.min(2000, sessionMs / 5);
  const consumer = connection.consumer(
    {
      ...membership.fetchSizes,
      groupId: group,
      sessionTimeout: sessionMs,
      heartbeatInterval: heartbeatMs,
      maxWaitTimeInMs: FETCH_WAIT_MS,
      metadataMaxAge: 3 * sessionMs,
      allowAutoTopicCreation: false,
      retry: { ...RETRY, restartOnFailure: () => Promise.resolve(false) },
    },
    clientId,
  );
  let current: { scope: Scope; tenure: Tenure } | undefined;
  let leaving = false;
  consumer.on(consumer.events.CRASH, ({ payload }) => connection.fail(payload.error));
  consumer.on(consumer.events.REBALANCING, () => current?.scope.end());
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    current?.scope.end();
    if (leaving) return;
    const scope = new Scope(connection.fail);
    const partitions = (payload.memberAssignment[topic] ?? []).toSorted((a, b) => a - b);
    current = { scope, tenure: membership.assigned(partitions, scope) };
  });

  const join = async (): Promise<void> => {
    await consumer.connect();
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      partitionsConsumedConcurrently: concurrency,
      async eachBatch(fetched) {
        const { scope, tenure } = current!;
        const { partition, messages } = fetched.batch;
        const beat = setInterval(() => void fetched.heartbeat().catch(interrupt), heartbeatMs / 2);
        const offsets = [{ partition, offset: String(Number(fetched.batch.lastOffset()) + 1) }];
        const acknowledge = (): Promise<void> =>
          fetched.commitOffsetsIfNecessary({ topics: [{ topic, partitions: offsets }] });
        function interrupt(error: Error & { type?: string }): void {
          if (REJOIN.has(error.type ?? "")) scope.end(error);
          else scope.fail(error);
        }
        try {
          scope.signal.throwIfAborted();
          await scope.until(tenure.take({ partition, messages, lag: Number(fetched.batch.offsetLag()), acknowledge }));
        } catch (error) {
          interrupt(error as Error);
          // Rethrowing a rebalance error makes the library join the group again.
          throw scope.signal.reason;
        } finally {
          clearInterval(beat);
        }
      },
    });
  };

  try {
    join().catch(connection.fail);
    await Promise.race([stopped, connection.failed]);
    if (!current?.scope.signal.aborted) await within(FINISH_MS, current?.tenure.finish?.());
  } finally {
    leaving = true;
    current?.scope.end();
    await within(LEAVE_MS, consumer.disconnect()).catch(() => {});
  }
}

/** Every committed message that a partition holds now, read outside any group. */
export async function* readPartition(
  connection: Connection,
  topic: string,
  partition: number,
): AsyncGenerator<Incoming> {
  const cluster = await connection.cluster();
  await cluster.addTargetTopic(topic);
  await cluster.refreshMetadata();
  const [{ partitions }] = await cluster.fetchTopicsOffset([
    { topic, partitions: [{ partition }], fromBeginning: true },
  ]);
  const [nodeId] = Object.keys(cluster.findLeaderForPartitions(topic, [partition]));
  const broker = await cluster.findBroker({ nodeId });
  for (let offset = Number(partitions[0].offset), end = Infinity; offset < end;) {
    const { responses } = (await broker.fetch({
      isolationLevel: READ_COMMITTED,
      maxWaitTime: 10,
      topics: [{ topic, partitions: [{ partition, fetchOffset: String(offset), maxBytes: FETCH_SIZES.maxBytes }] }],
    })) as { responses: { partitions: { highWatermark: string; lastStableOffset: string; messages: Incoming[] }[] }[] };
    const [data] = responses[0].partitions;
    end = Math.min(end, Number(data.highWatermark));
    yield* new FetchedBatch(topic, String(offset), data).messages;
    // Compaction can leave a stretch with no messages. An open transaction holds the rest back, and is waited for.
    const past = Math.min(offset + 1, Number(data.lastStableOffset));
    offset = Math.max(past, Number(data.messages.at(-1)?.offset ?? -1) + 1);
  }
}
