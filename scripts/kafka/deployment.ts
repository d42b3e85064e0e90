import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packagePath } from "../../src/cli/package-path.ts";
import { Itemwise } from "../../src/client/index.ts";
import { Broker } from "./broker.ts";

export const KEY = "key-for-measurements";

export interface Served {
  url: string;
  workerdPid: number;
  client: Itemwise;
  stop(): Promise<void>;
}

export interface Streaming {
  pid: number;
  /** A counter's value, by its name without the prefix and `_total`. */
  count(name: string): Promise<number>;
  stop(): Promise<void>;
}

/** The built commands beside a local broker, for measurements. */
export class Deployment {
  /** The built checkout whose commands it runs. */
  checkout = packagePath(".");
  private readonly children: ChildProcess[] = [];

  private constructor(
    readonly broker: Broker,
    private readonly folder: string,
  ) {}

  static async during(work: (deployment: Deployment) => Promise<void>): Promise<void> {
    const folder = await mkdtemp(join(tmpdir(), "itemwise-kafka-"));
    const deployment = new Deployment(new Broker({ folder }), folder);
    try {
      await deployment.broker.start();
      await work(deployment);
    } finally {
      await Promise.all(deployment.children.map(stop));
      await deployment.broker.stop("SIGKILL");
      await rm(folder, { recursive: true });
    }
  }

  run(args: string[], viaKafka = true): ChildProcess {
    const env = { ...process.env, ITEMWISE_API_KEY: KEY, ITEMWISE_KAFKA_BROKERS: viaKafka ? this.broker.address : "" };
    const child = spawn(process.execPath, [join(this.checkout, "bin/itemwise.js"), ...args], { env });
    this.children.push(child);
    return child;
  }

  async serve(viaKafka = true): Promise<Served> {
    const data = await mkdtemp(join(this.folder, "served-"));
    const child = this.run(["serve", "--port", "0", "--data", data, "--json"], viaKafka);
    createInterface(child.stderr!).on("line", (line) => line.includes('"event":"act"') || console.error(line));
    const [line] = (await once(createInterface(child.stdout!), "line")) as [string];
    const { url, workerd_pid: workerdPid } = JSON.parse(line) as { url: string; workerd_pid: number };
    return { url, workerdPid, client: new Itemwise({ url, key: KEY }), stop: () => stop(child) };
  }

  /** Returns once it has its partitions. */
  async stream({ url }: Served, prefix: string, ...more: string[]): Promise<Streaming> {
    const child = this.run(["stream", "--url", url, "--prefix", prefix, "--metrics-port", "0", ...more]);
    let metrics = "";
    await new Promise<void>((resolve, reject) => {
      child.once("close", () => reject(new Error("itemwise stream ended.")));
      createInterface(child.stderr!).on("line", (line) => {
        if (line.startsWith("Metrics: ")) metrics = line.slice("Metrics: ".length);
        else if (line.startsWith("Reading")) resolve();
        else console.error(line);
      });
    });
    const count = async (name: string): Promise<number> =>
      Number(new RegExp(`^itemwise_stream_${name}_total (.*)`, "m").exec(await (await fetch(metrics)).text())![1]);
    return { pid: child.pid!, count, stop: () => stop(child) };
  }
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, "close");
}
