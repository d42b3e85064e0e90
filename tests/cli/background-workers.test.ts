import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { scored } from "../support/receiver.ts";
import { ADMIN_KEY, useServer } from "../support/server.ts";

const server = useServer();
const files = scratch();

/** The server's own workerd processes but the API's. */
function background() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,nice=,comm="], { encoding: "utf8" }).trim().split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(
      ([pid, parent, , name]) =>
        Number(parent) === server.child!.pid && name.endsWith("workerd") && Number(pid) !== server.workerdPid,
    )
    .map(([pid, , nice]) => ({ pid: Number(pid), nice: Number(nice) }));
}

test("the inference Worker starts with the first job, at low priority, and again after it dies", async () => {
  const bank = await server.bank({}, [{ id: "bare" }]);
  expect(background()).toEqual([]);
  await bank.submit({ id: "first", stem: "Why?" });
  await scored(bank);
  const [worker] = background();
  expect(worker.nice).toBeGreaterThanOrEqual(10);
  process.kill(worker.pid, "SIGKILL");
  await bank.submit({ id: "second", stem: "How?" });
  await scored(bank);
  expect((await bank.scoring()).jobs).toMatchObject({ scored: 2, failed: 0 });
});

test("neither Worker answers without the secret, which is not the admin key", async () => {
  for (const { address } of Object.values(server.workers))
    for (const headers of [undefined, { authorization: `Bearer ${ADMIN_KEY}` }])
      expect((await fetch(`http://${address}/status`, { method: "POST", body: "{}", headers })).status).toBe(401);
});

test("a reasoner that is half configured, or a folder without MiniLM, is refused at the start", async () => {
  const env = { ITEMWISE_REASONER_URL: `${server.url}/v1`, ITEMWISE_REASONER_MODEL: "" };
  const result = await itemwise(["serve", "--port", "0", "--data", files.path("data")], { env });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("ITEMWISE_REASONER_MODEL") });
  const empty = await itemwise(["serve", "--port", "0", "--data", files.path("data")], {
    env: { ITEMWISE_EMBEDDER: "nowhere" },
  });
  expect(empty).toMatchObject({ code: 2, stderr: expect.stringContaining(`${process.cwd()}/nowhere, which has no`) });
});
