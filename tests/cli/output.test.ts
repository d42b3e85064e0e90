import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { numberedItems, Server, useServer } from "../support/server.ts";

const server = useServer();
const files = scratch();

async function exportTo(out: string) {
  const { name } = await server.bank({}, numberedItems(1));
  return itemwise(["export", "--bank", name, "--out", out], { env: server.env });
}

test("an export goes to standard output for -, and into a folder that it has to make", async () => {
  expect((await exportTo("-")).stdout).toContain('"id":"i0"');
  await exportTo(files.path("new/items.jsonl"));
  expect(readFileSync(files.path("new/items.jsonl"), "utf8")).toContain('"id":"i0"');
});

test("an export goes through a link or a pipe, and replaces neither", async () => {
  symlinkSync(files.write("real.jsonl", "old"), files.path("link.jsonl"));
  await exportTo(files.path("link.jsonl"));
  expect(lstatSync(files.path("link.jsonl")).isSymbolicLink()).toBe(true);
  expect(readFileSync(files.path("real.jsonl"), "utf8")).toContain('"id":"i0"');

  execFileSync("mkfifo", [files.path("pipe")]);
  const [text] = await Promise.all([readFile(files.path("pipe"), "utf8"), exportTo(files.path("pipe"))]);
  expect([statSync(files.path("pipe")).isFIFO(), text]).toEqual([true, expect.stringContaining('"id":"i0"')]);
});

test("a folder in place of a file, and a file in place of the data folder, are named", async () => {
  expect(await exportTo(files.path("."))).toMatchObject({ code: 2, stderr: expect.stringContaining("is a folder") });
  expect(await itemwise(["serve", "--port", "0", "--data", files.write("plain", "")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("another --data folder"),
  });
});

test("a key file that a full disk left empty is written again", async ({ onTestFinished }) => {
  const keyless = new Server({ ITEMWISE_API_KEY: "" });
  onTestFinished(() => keyless.remove());
  writeFileSync(join(keyless.data, "admin.key"), "");
  await keyless.start();
  const key = readFileSync(join(keyless.data, "admin.key"), "utf8").trim();
  expect(await keyless.client(key).banks()).toEqual([]);
});
