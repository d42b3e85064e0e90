import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import type { BackupContents, BackupPage } from "../../src/api/backups.ts";
import type { BankClient } from "../../src/client/index.ts";
import { BIN, itemwise, scratch } from "../support/cli.ts";
import { all, holds, numberedItems, refitted, useServer } from "../support/server.ts";
import { simulatedLog } from "../support/simulated-log.ts";

const server = useServer();
const files = scratch();
const run = (...args: string[]) => itemwise(args, { env: server.env });
const { responses } = simulatedLog(500, 40);

async function everything(bank: BankClient) {
  const { bank: _, ...status } = await refitted(bank);
  return [status, await all(bank.items({ traces: true })), await all(bank.learners()), await all(bank.responses())];
}

test("a restored bank is the same bank, knows its duplicates, and calls no webhook of the original", async () => {
  const bank = await server.bank(
    { mode: "assessment", stop: { max_items: 9 }, cors_origins: ["*"] },
    numberedItems(40),
  );
  await bank.respond(responses);
  const { items } = await bank.next({ learner: "sitter", session: "exam" });
  await bank.next({ learner: "sitter", response: { item: items[0].id, score: 1 } });
  await bank.send("POST", "/webhooks", { url: `${server.url}/health`, events: ["item.failed"] });
  await refitted(bank);
  expect((await run("backup", files.path("whole.gz"), "--bank", bank.name)).code).toBe(0);

  expect(await run("restore", files.path("whole.gz"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already a bank"),
  });
  expect((await run("restore", files.path("whole.gz"), "--bank", "copy")).stdout).toContain(
    "40 items, 501 learners, 20,001 responses",
  );
  const copy = server.client().bank("copy");
  expect(await everything(copy)).toEqual(await everything(bank));
  expect(await copy.session("sitter", "exam")).toEqual(await bank.session("sitter", "exam"));
  expect(await copy.respond(responses)).toMatchObject({ accepted: 0, duplicates: responses.length });
  expect(await copy.send("GET", "/webhooks")).toEqual({ webhooks: [] });
});

test("a backup taken under load holds each response once, and takes the rest when they are sent again", async () => {
  const bank = await server.bank();
  await bank.respond(responses.slice(0, 2000));
  const sent = responses.map((response, n) => ({
    ...response,
    item: n < 2000 ? response.item : `new-${n >> 6}-${n % 40}`,
  }));
  let taken = false;
  const backup = run("backup", files.path("busy.gz"), "--bank", bank.name).finally(() => (taken = true));
  for (let start = 2000; start < sent.length && !taken; start += 20) await bank.respond(sent.slice(start, start + 20));
  expect((await backup).code).toBe(0);

  await run("restore", files.path("busy.gz"), "--bank", "busy");
  const copy = server.client().bank("busy");
  const held = (await refitted(copy)).responses;
  expect(held).toBeGreaterThan(2000);
  expect(await copy.respond(sent)).toEqual({ accepted: sent.length - held, duplicates: held, rejected: [] });
  await refitted(copy);
  expect((await all(copy.items())).reduce((sum, item) => sum + item.responses, 0)).toBe(sent.length);
});

test("an erased learner is in no table, not even those of a backup that is under way", async () => {
  const bank = await server.bank(
    { mode: "assessment", shards: 1 },
    numberedItems(1, () => ({ answer: "x" })),
  );
  const traces = { learner: "ada@example.org", session: "ada-exam", id: "ada-event", answer: "I am Ada" };
  await bank.next({ learner: traces.learner, session: traces.session });
  await bank.respond({ ...traces, item: "i0" });
  await bank.next({ learner: traces.learner, session: "retake" });
  const dump = async () => {
    await run("backup", files.path("erased.gz"), "--bank", bank.name);
    return gunzipSync(readFileSync(files.path("erased.gz"))).toString();
  };
  const before = await dump();
  const { id } = await bank.send<{ id: string }>("POST", "/backups");
  await bank.erase(traces.learner);
  for (const table of ["learners", "tests", "log", "late_erasures"])
    expect(JSON.stringify(await bank.send("GET", `/backups/${id}?part=shard-0&table=${table}`))).not.toMatch(/ada/i);
  const after = await dump();
  for (const trace of Object.values(traces))
    expect([before.includes(trace), after.includes(trace)]).toEqual([true, false]);
  expect(server.log).not.toContain(traces.learner);
});

test("a backup that is cut short, damaged or from a newer version makes no bank", async () => {
  const bank = await server.bank();
  await bank.respond(responses.slice(0, 500));
  await run("backup", files.path("good.gz"), "--bank", bank.name);
  const packed = readFileSync(files.path("good.gz"));
  const lines = gunzipSync(packed).toString().split("\n");
  const faults = [
    [packed.subarray(0, packed.length >> 1), /cannot be read as a backup/],
    [gzipSync(lines.filter((line) => !line.includes('"table":"log"')).join("\n")), /cut short: the table log has 0/],
    [gzipSync(lines.join("\n").replaceAll('"schema":1', '"schema":99')), /newer Itemwise/],
    [gzipSync('{"id": "an item"}\n'), /not a backup/],
  ] as const;
  for (const [bytes, cause] of faults)
    expect(await run("restore", files.write("bad.gz", bytes), "--bank", "bad")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(cause),
    });
  expect(await server.client().banks()).not.toContain("bad");
});

test("a backup that is left in the middle of a table holds up neither an erasure nor the next backup", async () => {
  const bank = await server.bank({ shards: 1 });
  await bank.respond(responses.slice(0, 1000).map((response) => ({ ...response, answer: "x".repeat(4000) })));
  const abandon = async () => {
    const { id } = await bank.send<{ id: string }>("POST", "/backups");
    expect(await bank.send("GET", `/backups/${id}?part=shard-0&table=log`)).toMatchObject({ next: expect.any(Number) });
  };
  await abandon();
  await abandon();
  await bank.erase(responses[0].learner);
  await expect(bank.learner(responses[0].learner)).rejects.toMatchObject({ status: 404 });
});

test("the end of a restore can be sent again, and cannot rename or give up the bank that it opened", async () => {
  const bank = await server.bank({}, numberedItems(3));
  await run("backup", files.path("twice.gz"), "--bank", bank.name);
  const lines = gunzipSync(readFileSync(files.path("twice.gz"))).toString();
  const [contents, ...pages] = lines.trim().split("\n");
  const { id } = (await server.call("POST", "/v1/banks/twice/restores", contents)).body;
  const call = (method: string, name: string, path: string, body?: string) =>
    server.call(method, `/v1/banks/${name}/restores/${id}${path}`, body);
  for (const page of pages) await call("POST", "twice", "/pages", page);
  const first = await call("POST", "twice", "/finish", contents);
  expect(await call("POST", "twice", "/finish", contents)).toMatchObject({ status: 200, body: first.body });
  expect((await call("POST", "alias", "/finish", contents)).status).toBe(404);
  expect((await call("DELETE", "twice", "?shards=4")).status).toBe(404);
  expect(await server.client().bank("twice").status()).toMatchObject({ bank: "twice", items: 3 });
});

test("a learner who is erased at any point of a backup is not restored, and a replay does not bring them back", async () => {
  const bank = await server.bank({ shards: 1 });
  await bank.respond(responses.slice(0, 2000));
  const learners = (await all(bank.learners())).map(({ learner }) => learner);
  const contents = await bank.send<BackupContents>("POST", "/backups");
  const late = { id: "late", learner: "latecomer", item: responses[0].item, score: 1 };
  await bank.respond([late, { ...late, learner: learners[0] }]);
  const erased = [late.learner];
  await bank.erase(late.learner);
  const tables = contents.parts.flatMap(({ part, rows }) => Object.keys(rows).map((table) => ({ part, table })));
  const lines: unknown[] = [contents];
  const turnOf = ({ table }: { table: string }) => Number(table === "late_erasures");
  for (const { part, table } of tables.sort((a, b) => turnOf(a) - turnOf(b))) {
    await bank.erase(erased[erased.push(learners.shift()!) - 1]);
    lines.push(await bank.send<BackupPage>("GET", `/backups/${contents.id}?part=${part}&table=${table}`));
  }
  const file = files.write("midway.gz", gzipSync(lines.map((line) => JSON.stringify(line)).join("\n")));
  expect(await run("restore", file, "--bank", "midway")).toMatchObject({ code: 0 });

  const copy = server.client().bank("midway");
  const kept = responses.slice(0, 2000).filter(({ learner }) => !erased.includes(learner));
  expect(await all(copy.responses())).toEqual(kept);
  expect(await copy.respond([late, ...responses.slice(0, 2000)])).toMatchObject({ accepted: 0, duplicates: 2001 });
  expect((await all(copy.learners())).map(({ learner }) => learner)).toEqual(learners);
  expect((await copy.status()).learners).toBe(learners.length);
  await run("backup", files.path("again.gz"), "--bank", "midway");
  const again = gunzipSync(readFileSync(files.path("again.gz"))).toString();
  expect(erased.filter((id) => again.includes(JSON.stringify(id)))).toEqual([]);
});

test("two backups finish beside each other and a stream of erasures", async () => {
  const bank = await server.bank();
  await bank.respond(responses);
  const learners = (await all(bank.learners())).map(({ learner }) => learner);
  let taken = false;
  const names = ["left", "right"];
  const backups = Promise.all(names.map((name) => run("backup", files.path(name), "--bank", bank.name)));
  void backups.finally(() => (taken = true));
  let erased = 0;
  while (!taken && erased < 400) await bank.erase(learners[erased++]);
  expect(await backups).toMatchObject([{ code: 0 }, { code: 0 }]);
  for (const name of names) {
    expect(await run("restore", files.path(name), "--bank", name)).toMatchObject({ code: 0 });
    const held = await all(server.client().bank(name).learners());
    expect(held.map(({ learner }) => learner)).toEqual(expect.arrayContaining(learners.slice(erased)));
    expect(held.map(({ learner }) => learner)).not.toContain(learners[0]);
    expect(await all(server.client().bank(name).responses())).toHaveLength(40 * held.length);
  }
});

test("Ctrl-C during a restore deletes what it has loaded", async () => {
  const bank = await server.bank();
  await bank.respond({ id: "1", learner: "half-restored", item: "q", score: 1 });
  await run("backup", files.path("half.gz"), "--bank", bank.name);
  await bank.delete();
  expect(holds(server.data, "half-restored")).toBe(false);
  const child = spawn(process.execPath, [BIN, "restore", "-"], { env: { ...process.env, ...server.env } });
  child.stdin.write(readFileSync(files.path("half.gz")));
  await expect.poll(() => holds(server.data, "half-restored")).toBe(true);
  child.kill("SIGINT");
  expect((await once(child, "close"))[0]).toBe(130);
  expect(holds(server.data, "half-restored")).toBe(false);
  expect(await server.client().banks()).not.toContain(bank.name);
});

describe("a server with a lower limit on items", () => {
  const small = useServer({ ITEMWISE_MAX_ITEMS: "20" });

  test("restores a larger bank, which works but takes no new item", async () => {
    const bank = await server.bank({}, numberedItems(30));
    await run("backup", files.path("large.gz"), "--bank", bank.name);
    const restored = await itemwise(["restore", files.path("large.gz"), "--bank", "large"], { env: small.env });
    expect(restored).toMatchObject({ code: 0 });

    const [large, item] = [small.client().bank("large"), numberedItems(30)[29].id];
    await large.change(item, { stem: "The last" });
    expect((await large.next({ learner: "u", candidates: [item] })).items).toMatchObject([{ id: item }]);
    expect(await large.respond([item, "new"].map((item) => ({ learner: "u", item, score: 1 })))).toMatchObject({
      accepted: 1,
      rejected: [{ index: 1, detail: expect.stringContaining("as many items as it can hold") }],
    });
    await expect(large.submit([{ id: "new" }])).rejects.toThrow("at most 20 items");
    await refitted(large);
    expect(await large.send("GET", "/search?sort=responses&order=desc&limit=1")).toMatchObject({
      items: [{ id: item }],
    });
  });
});
