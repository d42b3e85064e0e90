import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, onTestFailed, vi } from "vitest";
import { freePort } from "../../scripts/free-port.ts";
import { Broker, type BrokerOptions } from "../../scripts/kafka/broker.ts";
import type { BankClient, LearnerResponse } from "../../src/client/index.ts";
import { unpackFrame } from "../../src/api/frame.ts";
import { LANES } from "../../src/api/lanes.ts";
import { partitionCounts } from "../../src/stream/kafka/admin.ts";
import { Connection } from "../../src/stream/kafka/connection.ts";
import { readPartition, type Incoming } from "../../src/stream/kafka/consume.ts";
import { openSender, type Outgoing } from "../../src/stream/kafka/produce.ts";
import { BIN } from "../support/cli.ts";
import { ADMIN_KEY, all, refitted, Server, settled } from "../support/server.ts";

export const PATIENCE = { timeout: 60_000, interval: 100 };
/** What a stream has said last if it holds some of the three partitions, and not all. */
export const SHARING = /partitions \d(, \d)?\.\n$/;

/** A running `itemwise stream`. */
class Stream {
  log = "";
  readonly child;
  readonly exited;

  constructor(args: string[], env: Record<string, string>) {
    this.child = spawn(process.execPath, [BIN, "stream", ...args], { env: { ...process.env, ...env } });
    this.child.stderr.on("data", (chunk) => (this.log += chunk));
    this.exited = once(this.child, "close").then(([code]) => code as number | null);
  }

  stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    return this.exited;
  }

  async says(text: string | RegExp) {
    await expect.poll(() => this.log, PATIENCE).toMatch(text);
  }

  /** The sum of the series whose names, after `itemwise_stream_`, begin so. */
  async metric(name: string) {
    await this.says("Metrics: ");
    const text = await (await fetch(/Metrics: (\S+)/.exec(this.log)![1])).text();
    const series = text.split("\n").filter((line) => line.startsWith(`itemwise_stream_${name}`));
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
}

/** Real brokers for this file's tests. Each test gets its own prefix, and its servers and streams end with it. */
export function useKafka(options: (folder: string) => Promise<Partial<BrokerOptions>> = async () => ({}), nodes = 1) {
  const folder = mkdtempSync(join(tmpdir(), "itemwise-kafka-"));
  let [streams, servers]: [Stream[], Server[]] = [[], []];
  let tests = 0;

  const rig = {
    brokers: [] as Broker[],
    get broker(): Broker {
      return rig.brokers[0];
    },
    get addresses(): string[] {
      return rig.brokers.map(({ address }) => address);
    },
    get prefix() {
      return `test${tests}`;
    },

    async server(viaKafka = true) {
      const server = new Server({ ITEMWISE_KAFKA_BROKERS: viaKafka ? rig.broker.address : "" });
      servers.push(server);
      return server.start();
    },

    /** With only the variables that a user must set. */
    plainStream(server: Server, args: string[] = [], env = {}) {
      const stream = new Stream(args, { ...server.env, ITEMWISE_KAFKA_BROKERS: rig.addresses.join(), ...env });
      streams.push(stream);
      onTestFailed(() => console.error(`stream ${stream.child.pid}:\n${stream.log}\nserver:\n${server.log}`));
      return stream;
    },

    stream(server: Server, args: string[] = [], env = {}) {
      const quick = ["--prefix", rig.prefix, "--partitions", "3", "--session-timeout", "3", "--metrics-port", "0"];
      return rig.plainStream(server, [...quick, ...args], env);
    },

    async connected<Result>(work: (connection: Connection) => Promise<Result>) {
      const connection = new Connection({ brokers: rig.addresses });
      return work(connection).finally(() => connection.close());
    },

    admin<Result>(work: (admin: ReturnType<Connection["kafka"]["admin"]>) => Promise<Result>) {
      return rig.connected(async ({ kafka }) => {
        const admin = kafka.admin();
        await admin.connect();
        return work(admin);
      });
    },

    /** Sends again until the brokers have taken them all. */
    produce(messages: Outgoing[]): Promise<void> {
      const send = (): Promise<void> => rig.connected(async (connection) => (await openSender(connection))(messages));
      return vi.waitFor(send, PATIENCE);
    },

    /** A topic's committed messages. */
    messages(topic: string) {
      return rig.connected(async (connection) => {
        const messages: Incoming[] = [];
        const [count = 0] = await partitionCounts(connection, [topic]);
        for (let partition = 0; partition < count; partition++)
          for await (const message of readPartition(connection, topic, partition)) messages.push(message);
        return messages;
      });
    },

    /** The codec numbers in the record batches that the broker has stored for a topic's first partition. */
    codecsOnDisk(topic: string) {
      const log = readFileSync(join(folder, "0", "data", `${topic}-0`, `${"0".repeat(20)}.log`));
      const codecs = new Set<number>();
      for (let at = 0; at < log.length; at += 12 + log.readInt32BE(at + 8)) codecs.add(log.readInt16BE(at + 21) & 7);
      return [...codecs];
    },

    /** What compaction would leave of a topic. */
    async latest(topic: string) {
      const latest = new Map<string, Buffer>();
      for (const { key, value } of await rig.messages(topic))
        if (value) latest.set(String(key), value);
        else latest.delete(String(key));
      return latest;
    },
  };

  beforeAll(async () => {
    const [given, id] = [await options(folder), randomUUID()];
    const controllerPorts = await Promise.all(Array.from({ length: nodes }, () => freePort()));
    rig.brokers = controllerPorts.map(
      (_, node) => new Broker({ folder: join(folder, String(node)), cluster: { id, controllerPorts, node }, ...given }),
    );
    await Promise.all(rig.brokers.map((broker) => broker.start()));
  });
  afterEach(async () => {
    await Promise.all([
      ...streams.map((stream) => stream.stop("SIGKILL")),
      ...servers.map((server) => server.remove()),
    ]);
    [streams, servers] = [[], []];
    tests++;
  });
  afterAll(async () => {
    await Promise.all(rig.brokers.map((broker) => broker.stop("SIGKILL")));
    rmSync(folder, { recursive: true, force: true });
  });
  return rig;
}

/** Sends a bank new responses, and keeps its own count of those acknowledged. */
export class Tally {
  readonly counts: Record<string, number> = {};
  total = 0;
  private made = 0;

  constructor(
    readonly bank: BankClient,
    private readonly items = 60,
  ) {}

  /** A batch is sent again until it is acknowledged, as a client would while the server restarts. */
  async send(count: number) {
    const batch: LearnerResponse[] = Array.from({ length: count }, () => {
      const n = this.made++;
      return {
        id: `e${n}`,
        learner: `u${n % 997}`,
        item: `i${((n * n) % 1009) % this.items}`,
        score: Number(n % 7 < 4),
      };
    });
    await expect.poll(async () => (await this.bank.respond(batch)).rejected, PATIENCE).toEqual([]);
    for (const { item } of batch) this.counts[item] = (this.counts[item] ?? 0) + 1;
    this.total += count;
  }

  /** Gives the bank a refitted log so long that 200 more responses set off no refit, and so can arrive only by the stream. */
  async established() {
    await this.send(12_000);
    await refitted(this.bank);
    return this;
  }

  async countedOnce() {
    expect((await settled(this.bank)).responses).toBe(this.total);
    expect(await countsIn(this.bank)).toEqual(this.counts);
  }
}

export async function countsIn(bank: BankClient) {
  return Object.fromEntries((await all(bank.items())).map(({ id, responses }) => [id, responses]));
}

/** The item states of a server's only bank, bit for bit. */
export async function statesIn(server: Server) {
  const [uid] = (await server.call("GET", "/v1/stream")).body.banks;
  const { epoch } = (await server.call("GET", `/v1/stream/${uid}`)).body;
  const states = [];
  for (let lane = 0; lane < LANES; lane++) {
    const reply = await fetch(`${server.url}/v1/stream/${uid}/states?epoch=${epoch}&lane=${lane}`, {
      headers: { authorization: `Bearer ${ADMIN_KEY}` },
    });
    states.push(...unpackFrame(new Uint8Array(await reply.arrayBuffer()))!.numbers);
  }
  return states;
}

/** Keeps responses coming until the returned function is called. */
export function underLoad(...tallies: Tally[]) {
  let going = true;
  const writers = tallies.map(async (tally) => {
    for (; going; await sleep(40)) await tally.send(40);
  });
  return async () => {
    going = false;
    await Promise.all(writers);
  };
}

/** Returns once the estimates hold every response acknowledged so far, and more, so that each fault meets a working stream. */
export async function flowing(tally: Tally) {
  const { total } = tally;
  const counted = async () => Object.values(await countsIn(tally.bank)).reduce((sum, count) => sum + count, 0);
  await expect.poll(counted, { ...PATIENCE, interval: 250 }).toBeGreaterThan(total + 200);
}
