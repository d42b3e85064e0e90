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

/** Runs commands, types the answer to each prompt, and gives all that a terminal would show. */
export async function inTerminal(commands: string, cwd: string, variables: object, answers: Map<string, string>) {
  const child = spawn(`exec 2>&1\nset -e\n${commands}`, { cwd, env: { ...env, ...variables }, shell: true });
  let shown = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    shown += text;
    const answer = answers.get(shown.slice(shown.lastIndexOf("\n") + 1));
    if (answer === undefined) return;
    shown += `${answer}\n`;
    child.stdin.write(`${answer}\n`);
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${commands}\nexited with ${code}:\n${shown}`);
  return shown;
}

/** Starts a command that keeps running until the test ends, and gives what it prints up to the first line that matches. */
export async function started(command: string, cwd: string, ready: RegExp) {
  const child = spawn(command, { cwd, env, shell: true, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid!, "SIGTERM");
    await closed;
  });
  let output = "";
  for await (const line of createInterface(child.stdout)) {
    output += `${line}\n`;
    if (!ready.test(line)) continue;
    child.stdout.resume();
    return output;
  }
  throw new Error(`${command} ended before it was ready.`);
}
