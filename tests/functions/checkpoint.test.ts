import { expect, onTestFinished, test } from "vitest";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { LANES } from "../../src/api/lanes.ts";
import { ApiClient } from "../../src/stream/api-client.ts";
import { Scope } from "../../src/stream/scope.ts";
import { ADMIN_KEY, holds, numberedItems, Server } from "../support/server.ts";

test("a bank that is never left idle still saves its states", async () => {
  // The server never connects to a broker. With this set, it keeps only what it is handed.
  const server = await new Server({ ITEMWISE_KAFKA_BROKERS: "unused" }).start();
  onTestFinished(() => server.remove());
  await server.bank({ shards: 1 }, numberedItems(LANES));
  const api = new ApiClient({ url: server.url, key: ADMIN_KEY }, new Scope(console.error), () => {});
  const [uid] = (await api.changes("")).banks!;
  const { epoch } = (await api.offsets(uid, "", 0))!;
  let step = 0;
  const feed = async () => {
    step++;
    const lanes = Array.from({ length: LANES }, (_, lane) => ({ lane, marks: [2000 * step], items: [lane] }));
    expect(await api.feed(uid, { epoch, lanes }, new Float64Array(LANES * STATE_WIDTH))).toEqual([]);
  };
  // A stored row has its name just before its value.
  await expect.poll(() => feed().then(() => holds(server.data, "marks[[")), { interval: 100 }).toBe(true);
  // The reply waits until every earlier write is safe.
  await feed();
  await server.stop("SIGKILL");
  await server.start();
  expect((await api.offsets(uid, "", 0))!.shards[0].mark).toBeGreaterThan(0);
});
