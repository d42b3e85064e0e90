import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { all, Server } from "../support/server.ts";

const files = scratch();

async function started(variables = {}, command = "serve") {
  const server = new Server(variables);
  onTestFinished(() => server.remove());
  return server.start(command);
}

test("a port or a data folder in use is named, with the fix", async () => {
  const server = await started();
  const port = await itemwise(["serve", "--port", new URL(server.url).port, "--data", files.path("other")]);
  expect(port).toMatchObject({ code: 2, stderr: expect.stringMatching(/^Port \d+ is in use.*--port/) });
  const folder = await itemwise(["serve", "--port", "0", "--data", server.data]);
  expect(folder).toMatchObject({ code: 2, stderr: expect.stringMatching(/is in use by another itemwise.*--data/) });
  expect((await server.call("GET", "/health", undefined, null)).status).toBe(200);
});

test("without ITEMWISE_API_KEY it makes a private key, keeps it, and other commands find it", async () => {
  const server = await started({ ITEMWISE_API_KEY: "" });
  const file = join(server.data, "admin.key");
  expect(statSync(file).mode & 0o077).toBe(0);
  await server.client(readFileSync(file, "utf8").trim()).bank("kept").configure();
  await server.stop();
  expect(server.child!.exitCode).toBe(0);
  await server.start();
  const exported = await itemwise(["export", "learners", "--bank", "kept", "--url", server.url, "--data", server.data]);
  expect(exported).toMatchObject({ code: 0, stdout: "learner,ability,ability_sd,responses\n" });
});

test("killing the command alone leaves no workerd holding the port", async () => {
  const server = await started();
  server.child!.kill("SIGKILL");
  await once(server.child!, "exit");
  await expect.poll(() => fetch(`${server.url}/health`).catch(() => "refused")).toBe("refused");
  await server.start();
  expect((await server.call("GET", "/health")).status).toBe(200);
});

test("the demo's simulated class answers its sample items", async () => {
  const bank = (await started({}, "demo")).client().bank("demo");
  await expect.poll(async () => (await bank.status()).responses).toBeGreaterThan(2);
  expect(await all(bank.items())).toHaveLength(60);
  for (const { learner } of await all(bank.learners())) expect(learner).toMatch(/^simulated-/);
});
