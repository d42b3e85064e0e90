import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { BankClient } from "../../src/client/index.ts";
import { AlteredServer } from "../support/altered-server.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { all, Server, settled } from "../support/server.ts";

const [current, later] = [new Server(), new AlteredServer()];
const files = scratch();
const responses = Array.from({ length: 40 }, (_, n) => ({ id: "e", learner: `u${n}`, item: "q", score: n % 2 }));

/** Gives `to` the data folder of `from`, as an upgrade or a downgrade does. */
async function handOver(from: Server, to: Server) {
  await Promise.all([from.stop(), to.stop()]);
  rmSync(join(to.data, "objects"), { recursive: true, force: true });
  cpSync(join(from.data, "objects"), join(to.data, "objects"), { recursive: true });
  await to.start();
}

/** The later version's migrations add one plus sign to each stem and each response's id. */
async function expectMigratedOnce(bank: BankClient) {
  expect(await settled(bank)).toMatchObject({ responses: 40, learners: 40 });
  expect(await bank.item("q")).toMatchObject({ stem: "Stem+", responses: 40 });
  expect(new Set((await all(bank.responses())).map(({ id }) => id))).toEqual(new Set(["+e"]));
  expect(await bank.respond(responses)).toMatchObject({ accepted: 0, duplicates: 40 });
}

beforeAll(async () => {
  const bank = (await current.start()).client().bank("old");
  await bank.configure();
  await bank.submit({ id: "q", stem: "Stem" });
  await bank.respond(responses);
  await itemwise(["backup", files.path("old.gz"), "--bank", "old"], { env: current.env });
  await handOver(current, later);
});
afterAll(() => Promise.all([current.remove(), later.remove()]));

test("a later version migrates older data, and only once", async () => {
  await expectMigratedOnce(later.client().bank("old"));
  await later.stop();
  await later.start();
  await expectMigratedOnce(later.client().bank("old"));
});

test("a later version migrates an older backup as it restores it", async () => {
  expect((await itemwise(["restore", files.path("old.gz"), "--bank", "copy"], { env: later.env })).code).toBe(0);
  await expectMigratedOnce(later.client().bank("copy"));
});

test("newer data and newer backups are refused with the fix, and the data is left whole", async () => {
  await itemwise(["backup", files.path("new.gz"), "--bank", "old"], { env: later.env });
  await handOver(later, current);
  const bank = current.client().bank("old");
  for (const call of [() => bank.status(), () => bank.respond({ ...responses[0], id: "f" }), () => bank.delete()])
    await expect(call()).rejects.toMatchObject({ status: 503, message: expect.stringMatching(/newer.*Upgrade/) });
  expect(await itemwise(["restore", files.path("new.gz"), "--bank", "new"], { env: current.env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/newer.*Upgrade/),
  });
  await handOver(current, later);
  await expectMigratedOnce(later.client().bank("old"));
});
