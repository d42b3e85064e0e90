import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";

export const BIN = packagePath("bin/itemwise.js");

/** Runs the built command, as a user would. */
export function itemwise(args: string[], options: { input?: string | Uint8Array; env?: Record<string, string> } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...process.env, ...options.env } });
  child.stdin.on("error", () => {}).end(options.input);
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code) => resolve({ code, stdout, stderr })),
  );
}

/** A folder that is removed after this file's tests. Call it at the top level of the file. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "itemwise-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return {
    path: (name: string) => join(folder, name),
    write(name: string, content: string | Uint8Array) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
  };
}
