// What Cloudflare does and local workerd does not, under the model in scripts/bench/workers/platform.ts.
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { Platform } from "../../scripts/bench/support/platform.ts";
import type { BackupContents, BackupPage } from "../../src/api/backups.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import type { BankClient } from "../../src/client/index.ts";
import { hash53 } from "../../src/records/hash.ts";
import { LIMITS } from "../../src/records/limits.ts";
import { holds, numberedItems } from "../support/server.ts";
import { simulatedLog } from "../support/simulated-log.ts";

const APART = { isolates: 3 };
const items = numberedItems(40, () => ({ answer: "x" }));
const learners = Array.from({ length: 16 }, (_, n) => `u${n}`);

async function stocked(platform: Platform, settings = {}) {
  const bank = platform.client().bank("bank");
  await bank.configure(settings);
  await bank.submit(items);
  return bank;
}

/** A write key and one of its tokens, as used through another isolate than the admin's. */
async function callers(platform: Platform) {
  const { id, key } = await platform.client().createKey({ bank: "bank", scope: "write" });
  const server = platform.client(key, 1).bank("bank");
  const browser = platform.client((await server.token({ learner: "u0" })).token, 1).bank("bank");
  await Promise.all([browser.next(), ...learners.map((learner) => server.next({ learner }))]);
  return { id, server, browser };
}

async function backUp(bank: BankClient) {
  const contents = await bank.send<BackupContents>("POST", "/backups");
  const pages: BackupPage[] = [];
  for (const { part, rows } of contents.parts)
    for (const table of Object.keys(rows).filter((table) => rows[table] > 0))
      pages.push(await bank.send("GET", `/backups/${contents.id}?part=${part}&table=${table}`));
  return { contents, pages };
}

/** The deepest call during some work and all that it sets off. Asking the bank how it stands would cut a chain short. */
async function depthOf(platform: Platform, work: () => Promise<unknown>) {
  await platform.order({ reset: true });
  await work();
  for (let before = ""; ; await sleep(500)) {
    const { calls, depth } = await platform.order();
    if (before === (before = JSON.stringify(calls))) return depth;
  }
}

test.concurrent("a bank in use stays awake through a pause that would put its objects to sleep", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    const bank = await stocked(platform, { shards: 1 });
    await bank.next({ learner: "u" });
    await platform.order({ reset: true });
    // Only real time makes workerd evict an object. The directory keeps no timer, so its waking shows that enough has passed.
    while (!(await platform.order()).wakes.Directory) {
      await sleep(12_000);
      await bank.next({ learner: "u" });
      await platform.client().banks();
    }
    expect((await platform.order()).wakes).toEqual({ Directory: 1 });
  }),
);

test.concurrent(
  "a warm next is one trip to one object, with a key or a token, however slow the bank is",
  ({ expect }) =>
    Platform.during(APART, async (platform) => {
      await stocked(platform);
      const { server, browser } = await callers(platform);
      await Promise.all(items.map(({ id }) => server.next({ learner: "u0", candidates: [id], content: true })));
      await platform.order({ reset: true, aheadMs: 20_000, hopMs: 3_600_000 });
      await browser.next();
      for (const learner of learners) await server.next({ learner, response: { item: "i0", score: 1 } });
      const fromEdge = Object.entries((await platform.order()).calls).filter(([call]) => call.startsWith("edge"));
      expect(fromEdge).toEqual([["edge Shard.next", 1 + learners.length]]);
    }),
);

test.concurrent("a revoked key and its tokens stop at once, in an isolate that still holds them", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    await stocked(platform);
    const { id, server, browser } = await callers(platform);
    await platform.client().revokeKey(id);
    for (const aheadMs of [0, 5000]) {
      await platform.order({ aheadMs });
      await expect(browser.next()).rejects.toMatchObject({ status: 401 });
      for (const learner of learners)
        await expect(server.respond({ learner, item: "i0", score: 1 })).rejects.toMatchObject({ status: 401 });
    }
    await expect(server.status()).rejects.toMatchObject({ status: 401 });
  }),
);

test.concurrent(
  "an isolate that holds a deleted bank finds its namesake, which the old key does not open",
  ({ expect }) =>
    Platform.during(APART, async (platform) => {
      const bank = await stocked(platform);
      const { server, browser } = await callers(platform);
      const admin = platform.client(undefined, 1).bank("bank");
      await admin.next({ learner: "u" });
      await bank.delete();
      await bank.configure({ shards: 2 });
      await bank.submit({ id: "new" });
      await platform.order({ aheadMs: 5000 });
      expect((await admin.next({ learner: "u" })).items).toMatchObject([{ id: "new" }]);
      for (const old of [server, browser])
        await expect(old.next({ learner: "u0" })).rejects.toMatchObject({ status: 401 });
    }),
);

test.concurrent("an edit reaches every shard before it is acknowledged, however long ago they asked", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    const bank = await stocked(platform);
    const { server } = await callers(platform);
    await platform.order({ aheadMs: 20_000 });
    await bank.change("i0", { retired: true });
    for (const learner of learners) expect((await server.next({ learner, candidates: ["i0"] })).items).toEqual([]);
  }),
);

test.concurrent("a restore that goes silent is deleted, and one that is slow is not", ({ expect }) =>
  Platform.during({}, async (platform) => {
    const bank = await stocked(platform, { shards: 1 });
    await bank.next({ learner: "half-restored" });
    const { contents, pages } = await backUp(bank);
    await bank.delete();
    const { id } = await bank.send<{ id: string }>("POST", "/restores", contents);
    let aheadMs = 0;
    for (const page of pages) {
      await platform.order({ aheadMs: (aheadMs += 540_000), ringDirectory: true });
      await bank.send("POST", `/restores/${id}/pages`, page);
    }
    expect(holds(platform.data, "half-restored")).toBe(true);
    await platform.order({ aheadMs: aheadMs + 601_000, ringDirectory: true });
    expect(holds(platform.data, "half-restored")).toBe(false);
    await expect(bank.send("POST", `/restores/${id}/finish`, contents)).rejects.toMatchObject({ status: 404 });
  }),
);

test.concurrent("every object is asked for in the region that the operator chose", ({ expect }) =>
  Platform.during({ ...APART, variables: { ITEMWISE_LOCATION: "weur" } }, async (platform) => {
    const bank = await stocked(platform);
    await callers(platform);
    await bank.delete();
    expect((await platform.order()).locations).toEqual({ weur: true });
  }),
);

test.concurrent("with the most shards, no route or background job calls more than 8 deep", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    const bank = await stocked(platform, { shards: LIMITS.shards });
    const depths: Record<string, number> = {};
    const measure = async (name: string, work: () => Promise<unknown>) =>
      (depths[name] = await depthOf(platform, work));
    const { responses } = simulatedLog(300, 40);
    await measure("import", () => bank.respond(responses));
    const answer = (learner: string) => bank.next({ learner, response: { item: "i1", answer: "x" }, content: true });
    await measure("next", () => Promise.all(learners.map(answer)));
    await measure("a corrected key", () => bank.change("i1", { answer: "y" }));
    await measure("corrections", async () => {
      await bank.noteImport("mended");
      const sheet = learners.map((learner) => ({ id: "1", learner, item: "i1", score: 1 }));
      await bank.respond(sheet);
      const mended = [...sheet.map((one) => ({ ...one, score: 0 })), { ...sheet[0], item: "new" }];
      await bank.respond(mended, { replace: true, importId: "mended" });
      await bank.void(sheet[0]);
      await bank.merge("u3", "u4");
      await bank.undo();
      await bank.remove("i2");
    });
    await measure("settings", () => bank.configure({ target_success: 0.8 }));
    await measure("erasure", () => bank.erase("u1"));
    await measure("backup and restore", async () => {
      const { contents, pages } = await backUp(bank);
      const copy = platform.client().bank("copy");
      const { id } = await copy.send<{ id: string }>("POST", "/restores", contents);
      for (const page of pages) await copy.send("POST", `/restores/${id}/pages`, page);
      await copy.send("POST", `/restores/${id}/finish`, contents);
      await copy.delete();
    });
    const { paths } = (await (await fetch(`${platform.url}/openapi.json`)).json()) as { paths: Record<string, object> };
    const prefix = "/v1/banks/{bank}";
    await measure("every GET", async () => {
      for (const path of Object.keys(paths).filter((path) => path.startsWith(prefix) && "get" in paths[path])) {
        const own = path.slice(prefix.length).replace(/\{\w+\}/g, path.includes("/items/") ? "i1" : "u2");
        await Promise.allSettled([bank.send("GET", own)]);
      }
    });
    await platform.restart();
    await measure("waking", () => answer("u2"));
    expect(Object.entries(depths).filter(([, depth]) => depth > 8)).toEqual([]);
  }),
);

test.concurrent("with the most shards, a refit calls no more than 8 deep, alone or beside learners", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    const bank = await stocked(platform, { shards: LIMITS.shards });
    await depthOf(platform, () => bank.respond(simulatedLog(300, 40).responses));
    expect(await depthOf(platform, () => bank.recalibrate())).toBeLessThanOrEqual(8);
    const besideLearners = async () => {
      await bank.recalibrate();
      for (let n = 0; n < 100; n++) await bank.next({ learner: `u${n}`, response: { item: "i1", score: 1 } });
    };
    expect(await depthOf(platform, besideLearners)).toBeLessThanOrEqual(8);
    await expect.poll(async () => (await bank.status()).recalibration?.state).toBe("done");
  }),
);

test.concurrent("after a restart, a large bank's learner is served as before, while the bank sleeps on", ({ expect }) =>
  Platform.during(APART, async (platform) => {
    const bank = await stocked(platform, { shards: 2 });
    await bank.submit(numberedItems(12_000, (n) => ({ parameters: { b: (n % 7) - 3, sd: 1 } })));
    // The reader's shard has no log, so it has no reason of its own to wake the bank.
    const others = learners.filter((learner) => hash53(learner) % 2 !== hash53("new") % 2);
    await bank.respond(others.map((learner) => ({ learner, item: "i11999", score: 0 })));
    await statusWhen(bank, ({ pending }) => pending === 0);
    const { id, server } = await callers(platform);
    await bank.change("i3", { retired: true });
    await bank.change("i10500", { parameters: { b: 5 } });
    const chances = async () => {
      const { items } = await bank.next({ learner: "new", candidates: ["i3", "i10500", "i11999"], count: 3 });
      return Object.fromEntries(items.map(({ id, p_correct }) => [id, p_correct]));
    };
    const before = await chances();
    expect(Object.keys(before).sort()).toEqual(["i10500", "i11999"]);

    await platform.restart();
    expect(await chances()).toEqual(before);
    expect(Object.keys((await platform.order()).calls).filter((call) => call.startsWith("Bank"))).toEqual([]);

    // The shard's lease is from before the bank woke, and ends like any other.
    await bank.change("i11999", { retired: true });
    expect(Object.keys(await chances())).toEqual(["i10500"]);
    await platform.client().revokeKey(id);
    await expect(server.next({ learner: "u0" })).rejects.toMatchObject({ status: 401 });
  }),
);

test("deployed with no variable set, a bank takes only as many items as an isolate can hold", ({ expect }) =>
  Platform.during({ variables: { ITEMWISE_MAX_ITEMS: "" } }, async (platform) => {
    const bank = platform.client().bank("full");
    await bank.configure();
    await bank.submit(Array.from({ length: 50_000 }, (_, n) => ({ id: `item-${n}` })));
    await expect(bank.submit([{ id: "one-more" }])).rejects.toThrow("at most 50000 items");
  }));
