import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";

const INSTALLED = { "node_modules/a": { version: "1.0.0" } };

/** The npm commands that the script runs in a checkout that has `INSTALLED`, and a lock file with these packages. */
function commandsFor(locked: object, npmCommand = "start") {
  const root = mkdtempSync(join(tmpdir(), "itemwise-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = {
    "node_modules/.bin/tsx": "",
    "node_modules/a/package.json": JSON.stringify(INSTALLED["node_modules/a"]),
    "package-lock.json": JSON.stringify({ packages: { "": { version: "0.1.0" }, ...locked } }),
    "bin/npm": '#!/bin/sh\necho "$1" >> commands',
  };
  for (const folder of ["src", "scripts", "models", "dist"]) mkdirSync(join(root, folder));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
  const env = { PATH: join(root, "bin") + delimiter + process.env.PATH, npm_command: npmCommand };
  execFileSync(process.execPath, [packagePath("scripts/install.js")], { cwd: root, env, stdio: "ignore" });
  return readFileSync(join(root, "commands"), "utf8").trim().split("\n");
}

test.each([
  ["a new package", { ...INSTALLED, "node_modules/b": { version: "1.0.0" } }],
  ["another version", { "node_modules/a": { version: "1.0.1" } }],
])("a lock file with %s makes a start install again, but not npm's own install", (_, locked) => {
  expect(commandsFor(locked)).toEqual(["ci", "run"]);
  expect(commandsFor(locked, "ci")).toEqual(["run"]);
});

test("a newer lock file with the same versions, or another platform's package, installs nothing", () => {
  expect(commandsFor({ ...INSTALLED, "node_modules/b": { version: "1.0.0", optional: true } })).toEqual(["run"]);
});
