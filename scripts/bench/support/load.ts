import { Agent, request } from "node:http";

export interface Load {
  /** Requests a second. */
  rate: number;
  requests: number;
  medianMs: number;
  p99Ms: number;
}

export type Post = (path: string, body: string) => Promise<string>;

/** POSTs over kept-alive connections, with less work than `fetch`, which would slow the server beside it. */
export function poster(url: string, key: string): Post {
  const { hostname, port } = new URL(url);
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  return (path, body) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${key}`, "content-length": Buffer.byteLength(body) };
      const sent = request({ hostname, port, path, method: "POST", agent, headers }, (reply) => {
        let text = "";
        reply.setEncoding("utf8").on("data", (chunk) => (text += chunk));
        reply.on("end", () => (reply.statusCode === 200 ? resolve(text) : reject(new Error(`${path}: ${text}`))));
      });
      sent.on("error", reject).end(body);
    });
}

/** Keeps `connections` calls under way for some seconds. `finish` is timed too, for work that the calls left behind. */
export async function load(
  connections: number,
  seconds: number,
  call: () => Promise<unknown>,
  finish?: () => Promise<unknown>,
): Promise<Load> {
  const times: number[] = [];
  const started = performance.now();
  async function connection(): Promise<void> {
    for (let now = performance.now(); now - started < 1000 * seconds;) {
      await call();
      times.push(-now + (now = performance.now()));
    }
  }
  await Promise.all(Array.from({ length: connections }, connection));
  await finish?.();
  const elapsed = (performance.now() - started) / 1000;
  times.sort((a, b) => a - b);
  const at = (share: number): number => times[Math.floor(share * times.length)];
  return { rate: times.length / elapsed, requests: times.length, medianMs: at(0.5), p99Ms: at(0.99) };
}
