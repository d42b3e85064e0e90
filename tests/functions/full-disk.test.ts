import { spawnSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { all, numberedItems, Server, settled } from "../support/server.ts";

const batch = (round: number, size: number) =>
  Array.from({ length: size }, (_, n) => ({ id: `e${round}`, learner: `u${n}`, item: `i${round}`, score: n % 2 }));

test("a full disk gives 503 and no false acknowledgement, and room ends it", async ({ skip, onTestFinished }) => {
  const server = new Server();
  const mount = spawnSync("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", server.data], { encoding: "utf8" });
  onTestFinished(async () => {
    await server.stop();
    if (mount.status === 0) spawnSync("umount", ["--lazy", server.data]);
    await server.remove();
  });
  skip(mount.status !== 0, `a small disk cannot be mounted here: ${mount.error?.message ?? mount.stderr.trim()}`);

  const bank = await (await server.start()).bank({}, numberedItems(1));
  const path = `/v1/banks/${bank.name}`;
  const ballast = join(server.data, "ballast");
  const fill = (room: number) => {
    rmSync(ballast, { force: true });
    const { bavail, bsize } = statfsSync(server.data);
    writeFileSync(ballast, new Uint8Array(bavail * bsize - room));
  };

  // The disk fills under four writers, so that it does so in the middle of their transactions.
  fill(2 ** 21);
  const sent: ReturnType<typeof batch>[] = [];
  const acknowledged = new Set<string>();
  const writers = [1, 10, 300, 1000].map(async (size) => {
    for (let refusals = 0; refusals < 5;) {
      const responses = batch(sent.length, size);
      sent.push(responses);
      const { status, headers, body } = await server.call("POST", `${path}/responses`, responses);
      if (status === 200) {
        expect(body.accepted).toBe(size);
        for (const { id, learner } of responses) acknowledged.add(`${id} ${learner}`);
      } else {
        expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
        refusals++;
      }
    }
  });
  await Promise.all(writers);
  expect(acknowledged.size).toBeGreaterThan(0);

  fill(0);
  const stem = "x".repeat(50_000);
  const writes = () =>
    Promise.all([
      server.call(
        "POST",
        `${path}/items`,
        numberedItems(30, () => ({ stem })),
      ),
      server.call("PUT", "/v1/banks/another"),
    ]).then((replies) => replies.map(({ status }) => status));
  expect(await writes()).toEqual([503, 503]);

  rmSync(ballast);
  expect(await writes()).toEqual([200, 200]);
  expect((await bank.next({ learner: "u0" })).items).toHaveLength(1);
  await server.stop("SIGKILL");
  await server.start();
  const stored = new Set((await all(bank.responses())).map(({ id, learner }) => `${id} ${learner}`));
  expect([...acknowledged].filter((key) => !stored.has(key))).toEqual([]);

  const everything = sent.flat();
  expect(await bank.respond(everything)).toEqual({
    accepted: everything.length - stored.size,
    duplicates: stored.size,
    rejected: [],
  });
  await settled(bank);
  expect((await all(bank.items())).reduce((sum, item) => sum + item.responses, 0)).toBe(everything.length);
});
