import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { bundleWorker } from "../../scripts/bundle-worker.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { startWorkerd } from "../../src/cli/workerd/start.ts";
import { scratch } from "../support/cli.ts";

const files = scratch();

test("the example runs in Node, and tells the tables that its pupil knows from the one that she does not", () => {
  const output = execFileSync(process.execPath, [packagePath("examples/library/node.js")], { encoding: "utf8" });
  for (const table of [2, 5, 8]) expect(output).toContain(`${table} times table: mastered`);
  expect(output).toContain("7 times table: learning");
});

test("a reopened bank knows its simulated class, and is as sure as it should be", () => {
  const output = execFileSync(process.execPath, [packagePath("examples/library/class.js"), "300", "100", "40"], {
    encoding: "utf8",
  });
  const [items, learners] = [...output.matchAll(/RMSE ([\d.]+), and (\d+)%/g)].map((found) => found.map(Number));
  // A response at 70% right has an information of 0.21, so 120 of them give an sd of 0.20, and 40 give 0.35.
  expect(items[1]).toBeLessThan(0.3);
  expect(learners[1]).toBeLessThan(0.45);
  for (const [, , covered] of [items, learners]) expect(Math.abs(covered - 90)).toBeLessThan(9);
});

test("the example runs in workerd, and a pupil carries on after a restart", async () => {
  const bundle = files.path("bundle");
  await bundleWorker(packagePath("examples/library/wrangler.toml"), bundle, packagePath("examples/library/worker.js"));
  let reply: any;
  let answers = 0;
  for (const most of [10, 200]) {
    const workerd = await startWorkerd({ bundle, data: files.path("data"), host: "127.0.0.1", port: 0, variables: {} });
    const post = (body: object) => fetch(`${workerd.url}/ada`, { method: "POST", body: JSON.stringify(body) });
    try {
      reply ??= await (await post({})).json();
      // One right answer alone would not raise the ability as far as it stands after the restart.
      for (; answers < most && !reply.done; answers++) {
        const [factor, table] = reply.items[0].stem.split(" × ");
        reply = await (await post({ item: reply.items[0].id, answer: String(factor * table) })).json();
        expect(reply.response).toEqual({ duplicate: false, score: 1 });
        if (answers === 10) expect(reply.ability.mean).toBeGreaterThan(1);
      }
      const refused = await post({ item: "2x2" });
      expect([refused.status, await refused.text()]).toEqual([422, expect.stringContaining("there is no outcome")]);
    } finally {
      await workerd.stop();
    }
  }
  expect(reply).toMatchObject({ done: true, reason: "all_mastered" });
});
