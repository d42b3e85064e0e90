import { execFile, spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../src/cli/package-path.ts";
import { hash53 } from "../../src/records/hash.ts";
import { freePort } from "../free-port.ts";

const run = promisify(execFile);
const POM = packagePath("scripts/kafka/pom.xml");
const JARS = packagePath(`.cache/kafka/jars-${hash53(readFileSync(POM, "utf8")).toString(36)}`);
const COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
/** A small heap and the quick compiler alone, as it shares a machine with what it serves. */
const JAVA = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xshare:auto"];
const LOGGING = ["defaultLogLevel=warn", "log.kafka.server.KafkaRaftServer=info"].map(
  (setting) => `-Dorg.slf4j.simpleLogger.${setting}`,
);

export interface BrokerOptions {
  /** Where its data is kept. */
  folder: string;
  /** Any free port, if left out. */
  port?: number;
  /** More listeners, as `NAME://HOST:PORT`, where the name is a security protocol. */
  listeners?: string[];
  /** For server.properties, over the defaults. */
  properties?: Record<string, string | number>;
  /** For `kafka-storage format`. */
  formatArguments?: string[];
  /** A Java source file, whose class is compiled and made the broker's policy for new topics. */
  topicPolicy?: string;
  /** The cluster's UUID, the controller ports of all its nodes, and this one's place among them. Without it, the node is alone. */
  cluster?: { id: string; controllerPorts: number[]; node: number };
}

/** Fetches Apache Kafka's jars with Maven, unless they are there already. */
export async function installBroker(): Promise<void> {
  if (existsSync(JARS)) return;
  console.error("Fetching Apache Kafka with Maven.");
  const partial = `${JARS}.partial`;
  await run("mvn", ["-q", "-B", "-f", POM, COPY, "-DincludeScope=runtime", `-DoutputDirectory=${partial}`]).catch(
    (error: NodeJS.ErrnoException & { stdout?: string }) => {
      throw new Error(error.code === "ENOENT" ? "The local broker needs Java 17 and Maven." : error.stdout);
    },
  );
  renameSync(partial, JARS);
}

/** One Apache Kafka node in KRaft mode, on loopback. It keeps its ports and data across restarts. */
export class Broker {
  port = 0;
  log = "";
  private controllerPorts: number[] = [];
  private child: ChildProcess | undefined;

  constructor(private readonly options: BrokerOptions) {}

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async start(): Promise<this> {
    await installBroker();
    const { folder, formatArguments = [], topicPolicy, cluster } = this.options;
    this.port ||= this.options.port ?? (await freePort());
    if (this.controllerPorts.length === 0) this.controllerPorts = cluster?.controllerPorts ?? [await freePort()];
    const classPath = ["-cp", [join(JARS, "*"), folder].join(delimiter)];
    const config = join(folder, "server.properties");
    mkdirSync(folder, { recursive: true });
    writeFileSync(config, this.properties());
    if (topicPolicy) await run("javac", [...classPath, "-d", folder, topicPolicy]);
    if (!existsSync(join(folder, "data", "meta.properties"))) {
      const id = Buffer.from((cluster?.id ?? randomUUID()).replaceAll("-", ""), "hex").toString("base64url");
      const format = ["format", `--cluster-id=${id}`, "--config", config, ...formatArguments];
      await run("java", [...JAVA, ...classPath, "kafka.tools.StorageTool", ...format]);
    }

    const child = (this.child = spawn("java", [...LOGGING, ...JAVA, ...classPath, "kafka.Kafka", config], {
      stdio: ["ignore", "ignore", "pipe"],
    }));
    const kill = (): void => void child.kill("SIGKILL");
    process.once("exit", kill);
    this.log = "";
    await new Promise<void>((resolve, reject) => {
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        this.log = (this.log + text).slice(-20_000);
        if (this.log.includes("Kafka Server started")) resolve();
      });
      child.once("close", () => {
        process.off("exit", kill);
        reject(new Error(`Kafka did not start.\n${this.log}`));
      });
    });
    return this;
  }

  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGTERM"): Promise<void> {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "close");
  }

  /** Kills it and deletes its data. */
  async wipe(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(join(this.options.folder, "data"), { recursive: true, force: true });
  }

  private properties(): string {
    const listeners = [`PLAINTEXT://${this.address}`, ...(this.options.listeners ?? [])];
    const { cluster, topicPolicy } = this.options;
    const controllers = this.controllerPorts.map((port) => `127.0.0.1:${port}`);
    const node = cluster?.node ?? 0;
    // As is usual, every node has a replica, and a write needs most of them.
    const [replicas, inSync] = [controllers.length, Math.floor(controllers.length / 2) + 1];
    const properties = {
      "process.roles": "broker,controller",
      "node.id": node + 1,
      "controller.quorum.voters": controllers.map((address, index) => `${index + 1}@${address}`).join(","),
      "controller.listener.names": "CONTROLLER",
      listeners: [...listeners, `CONTROLLER://${controllers[node]}`].join(","),
      "advertised.listeners": listeners.join(","),
      "listener.security.protocol.map":
        "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL,SASL_PLAINTEXT:SASL_PLAINTEXT",
      "log.dirs": join(this.options.folder, "data"),
      "default.replication.factor": replicas,
      "min.insync.replicas": inSync,
      "offsets.topic.replication.factor": replicas,
      "offsets.topic.num.partitions": 1,
      "transaction.state.log.replication.factor": replicas,
      "transaction.state.log.min.isr": inSync,
      "transaction.state.log.num.partitions": 1,
      "group.initial.rebalance.delay.ms": 0,
      "group.min.session.timeout.ms": 1000,
      "log.cleaner.dedupe.buffer.size": 16 * 2 ** 20,
      // A killed node's registration must lapse before it can come back.
      "broker.heartbeat.interval.ms": 500,
      "broker.session.timeout.ms": 4000,
      ...(topicPolicy && { "create.topic.policy.class.name": basename(topicPolicy, ".java") }),
      ...this.options.properties,
    };
    return Object.entries(properties)
      .map(([name, value]) => `${name}=${String(value).replaceAll("\\", "\\\\")}\n`)
      .join("");
  }
}
