import kafkajs from "kafkajs";
import { RETRY, type Connection } from "./connection.ts";

export interface Outgoing {
  topic: string;
  /** By the key's hash, as Java clients do it, if left out. */
  partition?: number;
  key: string;
  /** Null deletes the key from a compacted topic. */
  value: Uint8Array | string | null;
}

/** The next offset that a group should read in a partition. */
interface Position {
  group: string;
  topic: string;
  partition: number;
  offset: number;
}

/** The sole right to write under one transactional id. Whoever claims the id next ends it. */
export interface Claim {
  /** Writes all or nothing. Calls take effect in the order that they are made. */
  commit(messages: Outgoing[], position?: Position): Promise<void>;
  release(): void;
}

/** Inside a broker's default limit of 1 MiB. */
const REQUEST_BYTES = 900_000;
/** Charged for each message. It also keeps their number down, as the library sorts them into partitions in quadratic time. */
const RECORD_OVERHEAD = 700;
const TRANSACTION_MS = 60_000;
const OPTIONS = { allowAutoTopicCreation: false, createPartitioner: kafkajs.Partitioners.DefaultPartitioner };

async function sendAll(sender: Pick<kafkajs.Producer, "sendBatch">, messages: Outgoing[]): Promise<void> {
  for (let index = 0; index < messages.length;) {
    const byTopic = new Map<string, kafkajs.Message[]>();
    for (let bytes = 0; index < messages.length; index++) {
      const { topic, partition, key, value } = messages[index];
      bytes += RECORD_OVERHEAD + key.length + (value === null ? 0 : Buffer.byteLength(value));
      if (bytes > REQUEST_BYTES && byTopic.size > 0) break;
      const data = value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value;
      (byTopic.get(topic) ?? byTopic.set(topic, []).get(topic)!).push({ partition, key, value: data });
    }
    const topicMessages = Array.from(byTopic, ([topic, messages]) => ({ topic, messages }));
    const receipts = await sender.sendBatch({ topicMessages });
    // The library silently drops what is addressed to a partition that was added since it last looked.
    for (const { topic, messages } of topicMessages)
      for (const partition of new Set(messages.map((message) => message.partition)))
        if (
          partition !== undefined &&
          !receipts.some((each) => each.topicName === topic && each.partition === partition)
        )
          throw new Error(`Partition ${partition} of ${topic} is new`);
  }
}

/** Sends at least once, in order, and returns once every in-sync replica has the messages. */
export async function openSender({ kafka }: Connection): Promise<(messages: Outgoing[]) => Promise<void>> {
  const producer = kafka.producer(OPTIONS);
  await producer.connect();
  return (messages) => sendAll(producer, messages);
}

/** Fences off the id's earlier holder, and settles whatever transaction it left open. */
export async function claim({ kafka }: Connection, transactionalId: string): Promise<Claim> {
  const producer = kafka.producer({
    ...OPTIONS,
    transactionalId,
    transactionTimeout: TRANSACTION_MS,
    idempotent: true,
    maxInFlightRequests: 1,
    retry: { ...RETRY, retries: 8, initialRetryTime: 20 },
  });
  await producer.connect();
  await (await producer.transaction()).abort();
  let latest = Promise.resolve();
  return {
    commit: (messages, position) =>
      (latest = latest.then(async () => {
        const transaction = await producer.transaction();
        await sendAll(transaction, messages);
        if (position) {
          const { group, topic, partition, offset } = position;
          const topics = [{ topic, partitions: [{ partition, offset: String(offset) }] }];
          await transaction.sendOffsets({ consumerGroupId: group, topics });
        }
        await transaction.commit();
      })),
    release: () => void latest.finally(() => producer.disconnect()).catch(() => {}),
  };
}
