import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect } from "vitest";
import { Itemwise, type BankClient, type Item, type Settings } from "../../src/client/index.ts";
import { BIN } from "./cli.ts";

export const ADMIN_KEY = "admin-key-for-tests";

/** `itemwise serve` on a free port, with a data folder of its own. It keeps both across restarts. */
export class Server {
  url = "";
  workerdPid = 0;
  workers: Record<string, { address: string }> = {};
  /** All that it has written to standard error. */
  log = "";
  readonly data = mkdtempSync(join(tmpdir(), "itemwise-data-"));
  child?: ReturnType<typeof spawn>;
  private banks = 0;

  constructor(public variables: Record<string, string> = {}) {}

  /** The environment in which a command finds this server. */
  get env() {
    return { ITEMWISE_URL: this.url, ITEMWISE_API_KEY: ADMIN_KEY };
  }

  /** The program and arguments that run Node. */
  node = [process.execPath];

  async start(command = "serve") {
    const port = this.url ? new URL(this.url).port : "0";
    const env = { ...process.env, ITEMWISE_API_KEY: ADMIN_KEY, ...this.variables };
    const child = (this.child = spawn(
      this.node[0],
      [...this.node.slice(1), BIN, command, "--port", port, "--data", this.data, "--json"],
      {
        env,
      },
    ));
    child.stderr.on("data", (chunk) => (this.log += chunk));
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
    if (typeof line !== "string") throw new Error(`serve did not start: ${this.log}`);
    ({ url: this.url, workerd_pid: this.workerdPid, workers: this.workers } = JSON.parse(line));
    return this;
  }

  /** With SIGKILL, workerd itself is killed first, so that it gets no moment to finish anything. */
  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGTERM") {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    // Not "close": a background workerd that was being started as the command was killed can keep its output open.
    const closed = once(child, "exit");
    if (signal === "SIGKILL") process.kill(this.workerdPid, signal);
    child.kill(signal);
    await closed;
  }

  async remove() {
    await this.stop();
    rmSync(this.data, { recursive: true, force: true });
  }

  client(key = ADMIN_KEY, retries = 0) {
    return new Itemwise({ url: this.url, key, retries });
  }

  /** A new bank with these settings and items. */
  async bank(settings: Partial<Settings> = {}, items: Item[] = []) {
    const bank = this.client().bank(`bank-${++this.banks}`);
    await bank.configure(settings);
    await bank.submit(items);
    return bank;
  }

  /** One request as curl would send it. A string body goes as it is. */
  async call(method: string, path: string, body?: unknown, key: string | null = ADMIN_KEY, headers = {}) {
    const reply = await fetch(this.url + path, {
      method,
      headers: { ...(key !== null && { authorization: `Bearer ${key}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await reply.text();
    return { status: reply.status, headers: reply.headers, body: text ? JSON.parse(text) : undefined };
  }
}

/** A server that runs for the length of this file's tests. */
export function useServer(variables?: Record<string, string>) {
  const server = new Server(variables);
  beforeAll(async () => {
    await server.start();
  });
  afterAll(() => server.remove());
  return server;
}

/** The bank's status once the estimates are as they will stay: every response is in them, and no refit is due. */
export async function refitted(bank: BankClient) {
  await settled(bank);
  await expect.poll(async () => (await bank.status()).refit.state).toBe("idle");
  return bank.status();
}

/** The bank's status once every accepted response is in the estimates. */
export async function settled(bank: BankClient) {
  await expect.poll(async () => (await bank.status()).pending).toBe(0);
  return bank.status();
}

export async function all<Entry>(entries: AsyncIterable<Entry>) {
  const list: Entry[] = [];
  for await (const entry of entries) list.push(entry);
  return list;
}

export function numberedItems(count: number, fields: (index: number) => Partial<Item> = () => ({})): Item[] {
  return Array.from({ length: count }, (_, index) => ({ id: `i${index}`, ...fields(index) }));
}

/** Whether this text is anywhere in a folder's files. */
export function holds(folder: string, text: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.some((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text));
}
