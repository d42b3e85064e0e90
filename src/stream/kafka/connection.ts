import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import kafkajs from "kafkajs";
import { InputError } from "../../records/input-error.ts";
import type { KafkaSettings } from "../settings.ts";
import "./patches.ts";

/** Short, since whoever uses a connection starts afresh on a new one when it fails. */
export const RETRY = { retries: 5, initialRetryTime: 50, maxRetryTime: 1000 };
const KEEP_ALIVE_MS = 60_000;
/** What a TLS port answers to anything else. The library would take it for the length of a response, and wait. */
const TLS_ALERT = Buffer.of(0x15, 0x03);

/** A set of sockets to one cluster, which fail and close together. */
export class Connection {
  readonly kafka: kafkajs.Kafka;
  /** Rejects at the first failure. */
  readonly failed: Promise<never>;
  fail!: (error: unknown) => void;
  private readonly sockets = new Set<Socket>();
  private closed = false;
  private ownCluster: Promise<kafkajs.Cluster> | undefined;

  constructor(private readonly settings: KafkaSettings) {
    this.failed = new Promise((_, reject) => (this.fail = reject));
    this.failed.catch(() => {});
    this.kafka = this.client();
  }

  consumer(config: kafkajs.ConsumerConfig, clientId?: string): kafkajs.Consumer {
    return this.client(clientId).consumer(config);
  }

  /** The library's view of the brokers, which it hands only to partition assigners. It can read without joining a group. */
  cluster(): Promise<kafkajs.Cluster> {
    return (this.ownCluster ??= new Promise<kafkajs.Cluster>((resolve) => {
      const assigner: kafkajs.PartitionAssigner = (context) => {
        resolve(context.cluster);
        return kafkajs.PartitionAssigners.roundRobin(context);
      };
      this.kafka.consumer({ groupId: "unused", allowAutoTopicCreation: false, partitionAssigners: [assigner] });
    }).then(async (cluster) => {
      await cluster.connect();
      return cluster;
    }));
  }

  close(): void {
    this.closed = true;
    for (const socket of this.sockets) socket.destroy(new Error("The connection was closed."));
  }

  private client(clientId = "itemwise"): kafkajs.Kafka {
    const { brokers, tls, sasl } = this.settings;
    return new kafkajs.Kafka({
      clientId,
      brokers,
      ssl: tls,
      sasl: sasl as kafkajs.SASLOptions | undefined,
      connectionTimeout: 10_000,
      retry: RETRY,
      // The library's log could quote a message.
      logLevel: kafkajs.logLevel.NOTHING,
      socketFactory: (address) => this.open(address),
    });
  }

  private open({ host, port, ssl, onConnect }: kafkajs.ISocketFactoryArgs): Socket {
    if (this.closed) throw new Error("The connection was closed.");
    const address = { host, port };
    const socket: Socket = ssl
      ? connectTls({ ...address, servername: isIP(host) ? undefined : host, ...ssl })
      : connect(address);
    socket.once(ssl ? "secureConnect" : "connect", () => {
      // After a reset, the library would leave its requests waiting until they time out.
      socket.on("error", this.fail);
      onConnect();
    });
    socket.once("data", (first: Buffer) => {
      if (first.indexOf(TLS_ALERT) === 0) socket.destroy(new Error("That port expects TLS"));
    });
    this.sockets.add(socket);
    socket.once("close", () => this.sockets.delete(socket));
    return socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
  }
}

const REFUSALS: [RegExp, string][] = [
  [/SASL/i, "Check ITEMWISE_KAFKA_USERNAME, _PASSWORD and _SASL."],
  [/before secure TLS connection|wrong version number/i, "If that port has no TLS, set ITEMWISE_KAFKA_TLS=false."],
  [/expects TLS/, "Set ITEMWISE_KAFKA_TLS=true."],
  [/certificate|altnames/i, "Check the broker's name, and give its authority's certificate in ITEMWISE_KAFKA_CA."],
  [
    /not authorized|authorization failed/i,
    "Grant access to the topics, groups and transactional ids under the prefix.",
  ],
];

/** A broker is like this for a moment whenever it starts, and when its first group or transaction begins. */
export function isWarmingUp(error: unknown): boolean {
  return (error as Error).message.includes("coordinator is loading");
}

/** The error as the user's to fix, if trying again cannot help. */
export function refusalIn(error: unknown): InputError | undefined {
  if (error instanceof InputError) return error;
  const { message } = error as Error;
  const fix = REFUSALS.find(([pattern]) => pattern.test(message))?.[1];
  return fix === undefined ? undefined : new InputError(`Could not use Kafka: ${message.replace(/\.$/, "")}. ${fix}`);
}
