import { EVIDENCE_WIDTH } from "../../../src/calibration/evidence.ts";
import type { Standing } from "../../../src/formats/api/stream.ts";
import { concatenate } from "../../../src/functions/storage/concatenate.ts";
import { Edge, type EdgeAddress } from "../../../src/stream/edge.ts";
import { evidenceMessages, evidenceReader, NUMBERED_WIDTH } from "../../../src/stream/evidence-message.ts";
import type { Connection } from "../../../src/stream/kafka/connection.ts";
import { FETCH_SIZES } from "../../../src/stream/kafka/consume.ts";
import { openSender } from "../../../src/stream/kafka/produce.ts";
import { Metrics } from "../../../src/stream/metrics.ts";
import { Relay } from "../../../src/stream/relay.ts";
import { Scope } from "../../../src/stream/scope.ts";
import { ensureTopics, type Names } from "../../../src/stream/topics.ts";
import { turns } from "../../../src/stream/turns.ts";

/** About what one shard sends at a time in a bank that takes 100,000 responses a second. */
const STRETCH = 1000;
const STRETCHES_A_SEND = 20;

/**
 * Fills an evidence topic with the real evidence of a server's only bank, over and over under new sequence numbers.
 * Gives a function that waits until the bank holds it all.
 */
export async function repeatEvidence(
  connection: Connection,
  names: Names,
  address: EdgeAddress,
  events: number,
): Promise<() => Promise<void>> {
  const edge = new Edge(address, new Scope(console.error), console.error);
  const [uid] = (await edge.news("")).banks!;
  const { epoch, shards } = (await edge.standing(uid, "", 0))!;
  const parts: Float64Array[] = [];
  for (const [shard, { head }] of shards.entries()) {
    for (let after = 0; after < head;) {
      const { header, numbers } = (await edge.evidence(uid, shard, after))!;
      parts.push(numbers);
      after = header.last;
    }
  }
  const evidence = concatenate(parts);
  const stretches = Math.floor(evidence.length / EVIDENCE_WIDTH / STRETCH);
  const to = { topic: names.evidence, partitions: await ensureTopics(connection, names, 8), uid };
  const send = await openSender(connection);
  const waiting = [];
  for (let n = 0; n < events / STRETCH; n++) {
    const after = shards[n % shards.length].head + Math.floor(n / shards.length) * STRETCH;
    const start = (n % stretches) * STRETCH * EVIDENCE_WIDTH;
    const stretch = { epoch, shard: n % shards.length, after, last: after + STRETCH };
    waiting.push(...evidenceMessages(to, stretch, evidence.subarray(start, start + STRETCH * EVIDENCE_WIDTH)));
    if ((n + 1) % STRETCHES_A_SEND === 0) await send(waiting.splice(0));
  }
  await send(waiting);
  return async () => {
    for (let cursor = "", held = 0; held < events;) {
      const standing = (await edge.standing(uid, cursor, 1000))!;
      cursor = standing.cursor;
      held = standing.shards.reduce((sum, { head, mark }) => sum + mark - head, 0);
    }
  };
}

/** Relays the backlog of a server's only bank this many times. Nothing folds it, so each relay starts from the same marks. */
export async function relayRepeatedly(
  connection: Connection,
  names: Names,
  address: EdgeAddress,
  times: number,
): Promise<void> {
  const [partitions, send] = [await ensureTopics(connection, names, 8), await openSender(connection)];
  for (let time = 0; time < times; time++) {
    const [scope, metrics] = [new Scope(console.error), new Metrics()];
    const edge = new Edge(address, scope, console.error);
    const [uid] = (await edge.news("")).banks!;
    let backlog = Infinity;
    const update = ({ shards }: Standing): void => void (backlog = shards.reduce((sum, { head }) => sum + head, 0));
    new Relay(
      { connection, send, edge, names, metrics, scope },
      { uid, partitions, inTurn: turns(8) },
      { update },
    ).wake();
    while ((await metrics.relayed.get()).values[0].value < backlog) await scope.sleep(10);
    scope.end();
  }
}

export interface Parser {
  /** Gives the count of events parsed, once it is this high. */
  reached(events: number): Promise<number>;
  stop(): Promise<void>;
}

/** A kafkajs consumer, with the processor's fetch sizes, that parses every message and does nothing with it. */
export async function parseOnly({ kafka }: Connection, topic: string): Promise<Parser> {
  const consumer = kafka.consumer({ groupId: `${topic}.parser`, ...FETCH_SIZES, maxWaitTimeInMs: 200 });
  const read = evidenceReader();
  let parsed = 0;
  let check = (): void => {};
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({
    autoCommit: false,
    eachBatch({ batch }) {
      for (const message of batch.messages) parsed += read(message)!.numbers.length / NUMBERED_WIDTH;
      return Promise.resolve(check());
    },
  });
  return {
    reached: (events) =>
      new Promise((resolve) => {
        check = () => {
          if (parsed >= events) resolve(parsed);
        };
        check();
      }),
    stop: () => consumer.disconnect(),
  };
}
