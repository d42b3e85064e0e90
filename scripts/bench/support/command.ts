import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { packagePath } from "../../../src/cli/package-path.ts";

export interface Cost {
  seconds: number;
  /** The peak of the whole process. */
  megabytes: number;
}

/** Makes a Node process end by printing its peak memory in kB. */
export const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

export const BIN = packagePath("bin/itemwise.js");

/** What one run of Node with these arguments costs, from start to exit. */
export async function costOf(args: string[], variables: Record<string, string> = {}): Promise<Cost> {
  const started = performance.now();
  const child = spawn(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    env: { ...process.env, ...variables },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`${args.join(" ")} failed: ${said}`);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(said.trim().split("\n").at(-1)) / 1024 };
}

export async function fastest(runs: number, measure: () => Promise<Cost>): Promise<Cost> {
  const costs: Cost[] = [];
  while (costs.length < runs) costs.push(await measure());
  return costs.sort((a, b) => a.seconds - b.seconds)[0];
}
