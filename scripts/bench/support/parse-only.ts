/**
 * A consumer that parses a backlog of evidence and does nothing with it, in a process of its own. It is given a `Parsing`
 * as JSON, and prints a `Pace`.
 */
import { randomUUID } from "node:crypto";
import kafkajs from "kafkajs";
import { evidenceReader } from "../../../src/stream/evidence-message.ts";
import { NUMBERED_WIDTH } from "../../../src/stream/fold/rows.ts";
import type { FetchSizes } from "../../../src/stream/kafka/consume.ts";

export interface Parsing {
  broker: string;
  topic: string;
  events: number;
  /** The events that are parsed before the clock starts. */
  untimed: number;
  fetchSizes: FetchSizes;
  /** Reads its sockets as the processor does. Otherwise it is kafkajs as it comes. */
  mended: boolean;
}

export interface Pace {
  /** Events a second. */
  rate: number;
  /** Of CPU, for one event. */
  micros: number;
}

const { broker, topic, events, untimed, fetchSizes, mended } = JSON.parse(process.argv[2]) as Parsing;
const brokers = [broker];
const client = mended
  ? new (await import("../../../src/stream/kafka/connection.ts")).Connection({ brokers })
  : new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });
const consumer = client.consumer({ groupId: randomUUID(), ...fetchSizes });
const read = evidenceReader();
let parsed = 0;
let start: { parsed: number; at: number; cpu: NodeJS.CpuUsage } | undefined;

await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  autoCommit: false,
  eachBatch({ batch }) {
    for (const message of batch.messages) parsed += read(message)!.numbers.length / NUMBERED_WIDTH;
    if (parsed >= untimed) start ??= { parsed, at: performance.now(), cpu: process.cpuUsage() };
    if (start && parsed >= events) {
      const [timed, { user, system }] = [parsed - start.parsed, process.cpuUsage(start.cpu)];
      const pace: Pace = { rate: (1000 * timed) / (performance.now() - start.at), micros: (user + system) / timed };
      console.log(JSON.stringify(pace));
      process.exit(0);
    }
    return Promise.resolve();
  },
});
