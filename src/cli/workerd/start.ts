import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { constants, setPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { InputError } from "../../records/input-error.ts";
import { workerdConfig, type LocalBinding, type WorkerManifest } from "./config.ts";
import { spawnTethered } from "./process.ts";

export interface WorkerdOptions {
  /** The folder that `bundleWorker` wrote. */
  bundle: string;
  /** Where Durable Objects are kept. */
  data: string;
  host: string;
  /** 0 takes any free port. */
  port: number;
  variables: Record<string, string>;
  /** By the binding's name. */
  local?: Record<string, LocalBinding>;
  /** Runs it at the lowest priority. */
  background?: boolean;
  /** Drops the Worker's log of requests and acts. Its errors still show. */
  quiet?: boolean;
  /** Further arguments for workerd, such as an inspector's address. */
  flags?: string[];
}

export interface Workerd {
  url: string;
  pid: number;
  /** Settles once the process has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** How long requests in flight get to finish on a stop. Nothing acknowledged depends on it. */
const DRAIN_MS = 1000;

/** Runs a bundled Worker on bare workerd, and returns once it listens. */
export async function startWorkerd(options: WorkerdOptions): Promise<Workerd> {
  const { bundle, data, host, port, variables, local = {}, background, quiet, flags = [] } = options;
  const manifest = JSON.parse(await readFile(join(bundle, "manifest.json"), "utf8")) as WorkerManifest;
  const scratch = await mkdtemp(join(tmpdir(), "itemwise-"));
  const config = join(scratch, "config.capnp");
  await writeFile(config, workerdConfig(manifest, Object.keys(variables), local));
  await mkdir(data, { recursive: true, mode: 0o700 });

  const address = host.includes(":") ? `[${host}]` : host;
  const binary = (createRequire(import.meta.url)("workerd") as { default: string }).default;
  const child = spawnTethered(
    binary,
    [
      "serve",
      config,
      `-I${bundle}`,
      `--directory-path=data=${data}`,
      `--socket-addr=http=${address}:${port}`,
      ...Object.entries(local).map(([name, binding]) =>
        "folder" in binding
          ? `--directory-path=${name}=${binding.folder}`
          : `--external-addr=${name}=${binding.address}`,
      ),
      "--control-fd=3",
      ...flags,
    ],
    { env: { ...process.env, ...variables }, stdio: ["ignore", quiet ? "ignore" : 2, "pipe", "pipe"] },
  );
  if (background && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const ended = once(child, "close").then(() => {});

  let complaint = "";
  const collect = (chunk: Buffer): void => void (complaint += chunk.toString());
  child.stderr!.on("data", collect);
  const listening = new Promise<{ port: number }>((resolve) =>
    createInterface(child.stdio[3] as Readable).on("line", (line) => {
      const message = JSON.parse(line) as { socket?: string; port: number };
      if (message.socket === "http") resolve(message);
    }),
  );
  const started = await Promise.race([listening, ended]).finally(() => rm(scratch, { recursive: true }));
  if (!started) {
    throw new InputError(
      complaint.includes("Address already in use")
        ? `Port ${port} is in use on ${host}. Stop the program that has it, or pass another --port.`
        : `workerd could not serve on ${address}:${port}. ${complaint.split("\nstack:")[0].trim()}`,
    );
  }
  child.stderr!.off("data", collect).pipe(process.stderr);

  return {
    url: `http://${address}:${started.port}`,
    pid: child.pid!,
    ended,
    async stop() {
      child.kill("SIGTERM");
      const deadline = setTimeout(() => child.kill("SIGKILL"), DRAIN_MS);
      await ended;
      clearTimeout(deadline);
    },
  };
}
