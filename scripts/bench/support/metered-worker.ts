import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { startWorkerd, type Workerd, type WorkerdOptions } from "../../../src/cli/workerd/start.ts";
import { freePort } from "../../free-port.ts";
import { cpuSeconds, mebibytes } from "./proc.ts";

export interface MeteredWorker extends Workerd {
  /** Of the whole process so far. */
  cpuSeconds(): number;
  /** The process's private memory in MB: the isolate, its garbage, compiled code, SQLite's caches and workerd itself. */
  processMegabytes(): number;
  /** What is left in the isolate after a full collection, in MB: its heap and its array buffers. */
  liveMegabytes(): Promise<number>;
}

/** A workerd that can be measured, through V8's inspector and Linux's /proc. */
export async function startMetered(name: string, options: WorkerdOptions): Promise<MeteredWorker> {
  const inspector = `127.0.0.1:${await freePort()}`;
  const worker = await startWorkerd({ ...options, flags: [`--inspector-addr=${inspector}`] });
  return {
    ...worker,
    cpuSeconds: () => cpuSeconds(worker.pid),
    processMegabytes: () => (2 ** 20 * mebibytes(worker.pid, "RssAnon")) / 1e6,
    async liveMegabytes() {
      const socket = new WebSocket(`ws://${inspector}/${name}`);
      await once(socket, "open");
      const ask = (id: number, method: string): Promise<Record<string, number>> =>
        new Promise((resolve) => {
          socket.on("message", (text: Buffer) => {
            const reply = JSON.parse(text.toString()) as { id?: number; result: Record<string, number> };
            if (reply.id === id) resolve(reply.result);
          });
          socket.send(JSON.stringify({ id, method }));
        });
      // V8 queues the collection as a task, and workerd runs an isolate's tasks only when a request enters it.
      const collected = ask(1, "HeapProfiler.collectGarbage");
      while (!(await Promise.race([collected, sleep(100)]))) await (await fetch(`${worker.url}/health`)).text();
      const usage = await ask(2, "Runtime.getHeapUsage");
      socket.terminate();
      return (usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize) / 1e6;
    },
  };
}
