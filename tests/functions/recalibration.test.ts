import { expect, test } from "vitest";
import { rootMeanSquare } from "../../src/maths/statistics.ts";
import { itemwise } from "../support/cli.ts";
import { all, settled, useServer } from "../support/server.ts";
import { simulatedLog } from "../support/simulated-log.ts";

const server = useServer();
const { truth, responses } = simulatedLog(800, 25);

test.each(["assessment", "practice"] as const)(
  "refitting a live %s bank recovers the truth, with every response counted once",
  async (mode) => {
    const bank = await server.bank(
      { mode },
      truth.map(({ id }) => ({ id })),
    );
    await bank.respond(responses.slice(0, 15_000));
    let sent = 15_000;
    const refit = itemwise(["recalibrate", "--bank", bank.name, "--json"], { env: server.env });
    for (; sent < responses.length; sent += 25) {
      await bank.respond(responses.slice(sent, sent + 25));
      expect((await bank.next({ learner: "reader" })).items).toHaveLength(1);
    }
    expect(JSON.parse((await refit).stdout)).toMatchObject({ state: "done", items: 25, converged: true });
    expect((await settled(bank)).responses).toBe(20_000);
    const items = await all(bank.items());
    expect(items.map((item) => item.responses)).toEqual(truth.map(() => 800));
    expect(rootMeanSquare(items.map((item, n) => item.difficulty.mean - truth[n].b))).toBeLessThan(0.25);
  },
);

test("a refit that is killed finishes after the restart, and its result is kept across another", async () => {
  const bank = await server.bank({ mode: "assessment" });
  await bank.respond(responses);
  await bank.recalibrate();
  await server.stop("SIGKILL");
  await server.start();
  await expect
    .poll(async () => (await bank.status()).recalibration, { timeout: 60_000 })
    .toMatchObject({ state: "done", responses: 20_000 });
  const before = await all(bank.items());
  await server.stop("SIGKILL");
  await server.start();
  const after = await all(bank.items());
  expect(after.map((item) => item.responses)).toEqual(truth.map(() => 800));
  expect(rootMeanSquare(after.map((item, n) => item.difficulty.mean - before[n].difficulty.mean))).toBeLessThan(0.005);
});

test("refitting an empty bank changes nothing", async () => {
  const bank = await server.bank();
  expect((await itemwise(["recalibrate", "--bank", bank.name], { env: server.env })).stdout).toContain(
    "0 items from 0 responses",
  );
});
