import { setTimeout as sleep } from "node:timers/promises";
import type kafkajs from "kafkajs";
import { EVIDENCE_WIDTH } from "../../src/calibration/evidence.ts";
import type { BankOffsets } from "../../src/api/stream.ts";
import { concatenate } from "../../src/maths/vectors.ts";
import { ApiClient, type ApiAddress } from "../../src/stream/api-client.ts";
import { evidenceMessages } from "../../src/stream/evidence-message.ts";
import type { Connection } from "../../src/stream/kafka/connection.ts";
import { openSender } from "../../src/stream/kafka/produce.ts";
import { Scope } from "../../src/stream/scope.ts";
import { ensureTopics, type Names } from "../../src/stream/topics.ts";

/** About what one shard sends at a time in a bank that takes 100,000 responses a second. */
const STRETCH = 1000;
const STRETCHES_A_SEND = 20;

export interface Backlog {
  events: number;
  /** Returns once the bank holds it all. */
  inBank(): Promise<void>;
  /** Returns once the processors have committed it all. */
  committed(): Promise<void>;
}

/** Leaves in the evidence topic only the real evidence of a server's only bank, over and over under new sequence numbers. */
export async function layBacklog(
  connection: Connection,
  names: Names,
  address: ApiAddress,
  events: number,
): Promise<Backlog> {
  const { evidence: topic } = names;
  const api = new ApiClient(address, new Scope(console.error), console.error);
  const [uid] = (await api.changes("")).banks!;
  const { epoch, shards } = (await api.offsets(uid, "", 0))!;
  const evidence = await realEvidence(api, uid, shards);
  const admin = connection.kafka.admin();
  await admin.connect();
  await admin.deleteTopicRecords({ topic, partitions: await admin.fetchTopicOffsets(topic) });

  const stretches = Math.floor(evidence.length / EVIDENCE_WIDTH / STRETCH);
  const to = { topic, partitions: await ensureTopics(connection, names, 8), uid };
  const send = await openSender(connection);
  const waiting = [];
  for (let n = 0; n < events / STRETCH; n++) {
    const after = shards[n % shards.length].mark + Math.floor(n / shards.length) * STRETCH;
    const start = (n % stretches) * STRETCH * EVIDENCE_WIDTH;
    const stretch = { epoch, shard: n % shards.length, after, last: after + STRETCH };
    waiting.push(...evidenceMessages(to, stretch, evidence.subarray(start, start + STRETCH * EVIDENCE_WIDTH)));
    if ((n + 1) % STRETCHES_A_SEND === 0) await send(waiting.splice(0));
  }
  await send(waiting);

  const end = sumOf(await admin.fetchTopicOffsets(topic));
  const inBank = async (): Promise<void> => {
    for (let cursor = "", held = 0; held < events;) {
      const offsets = (await api.offsets(uid, cursor, 1000))!;
      cursor = offsets.cursor;
      held = offsets.shards.reduce((sum, { mark }, shard) => sum + mark - shards[shard].mark, 0);
    }
  };
  const committed = async (): Promise<void> => {
    const group = { groupId: names.processors, topics: [topic] };
    while (sumOf((await admin.fetchOffsets(group))[0].partitions) < end) await sleep(20);
  };
  return { events, inBank, committed };
}

async function realEvidence(api: ApiClient, uid: string, shards: BankOffsets["shards"]): Promise<Float64Array> {
  const parts: Float64Array[] = [];
  for (const [shard, { head }] of shards.entries()) {
    for (let after = 0; after < head;) {
      const { header, numbers } = (await api.evidence(uid, shard, after))!;
      parts.push(numbers);
      after = header.last;
    }
  }
  return concatenate(parts);
}

function sumOf(partitions: kafkajs.PartitionOffset[]): number {
  return partitions.reduce((sum, { offset }) => sum + Number(offset), 0);
}
