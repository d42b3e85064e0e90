import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { STATE_WIDTH } from "../../src/calibration/item-fold.ts";
import { LANES } from "../../src/api/lanes.ts";
import { Edge } from "../../src/stream/edge.ts";
import { Scope } from "../../src/stream/scope.ts";
import { ADMIN_KEY, numberedItems, Server } from "../support/server.ts";

test("a bank that is never left idle still saves its states", async () => {
  // The server never connects to a broker. With this set, it keeps only what it is handed.
  const server = await new Server({ ITEMWISE_KAFKA_BROKERS: "unused" }).start();
  onTestFinished(() => server.remove());
  await server.bank({ shards: 1 }, numberedItems(LANES));
  const edge = new Edge({ url: server.url, key: ADMIN_KEY }, new Scope(console.error), () => {});
  const [uid] = (await edge.news("")).banks!;
  const { epoch } = (await edge.standing(uid, "", 0))!;
  for (let step = 1; step <= 20; step++, await sleep(250)) {
    const lanes = Array.from({ length: LANES }, (_, lane) => ({ lane, marks: [2000 * step], items: [lane] }));
    expect(await edge.feed(uid, { epoch, lanes }, new Float64Array(LANES * STATE_WIDTH))).toEqual([]);
  }
  await server.stop("SIGKILL");
  await server.start();
  expect((await edge.standing(uid, "", 0))!.shards[0].mark).toBeGreaterThan(0);
});
