import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

/** A newcomer's environment: nothing of Itemwise's, and nothing of the npm run that started these tests. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ITEMWISE_|npm_(package|lifecycle|config_local)|NODE_ENV|VITEST)/.test(name),
  ),
);

export async function shell(command: string, cwd: string) {
  return (await promisify(exec)(command, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** Starts a command that keeps running until the test ends, and gives its first line that matches. */
export async function started(command: string, cwd: string, ready: RegExp) {
  const child = spawn(command, { cwd, env, shell: true, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid!, "SIGTERM");
    await closed;
  });
  for await (const line of createInterface(child.stdout)) {
    if (!ready.test(line)) continue;
    child.stdout.resume();
    return line;
  }
  throw new Error(`${command} ended before it was ready.`);
}
