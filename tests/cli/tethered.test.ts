import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { spawnTethered } from "../../src/cli/workerd/process.ts";

test("a program ends with a parent that is killed the moment after starting it", async () => {
  const script = `import { spawnTethered } from "./src/cli/workerd/process.ts";
    spawnTethered("sh", ["-c", "sleep 3 >&2; echo outlived"], { env: process.env, stdio: ["ignore", 1, "ignore", "ignore"] });
    process.kill(process.pid, "SIGKILL");`;
  const parent = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script]);
  // The output closes only when the program, which shares it, is gone.
  const [output, [, signal]] = await Promise.all([text(parent.stdout), once(parent, "exit")]);
  expect([output, signal]).toEqual(["", "SIGKILL"]);
});

test("its arguments stay text, and its own exit is reported", async () => {
  const argument = `a b; $(echo c) "d"`;
  const child = spawnTethered("sh", ["-c", 'printf %s "$0"; exit 7', argument], {
    env: process.env,
    stdio: ["ignore", "pipe", "ignore", "ignore"],
  });
  expect(await Promise.all([text(child.stdout!), once(child, "close")])).toEqual([argument, [7, null]]);
});
