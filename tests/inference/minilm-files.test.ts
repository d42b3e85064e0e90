import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { loadEmbedder } from "../../src/cli/load-models.ts";
import { scratch } from "../support/cli.ts";

const files = scratch();
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

test.each([
  [404, "answered 404"],
  [200, "wrong digest"],
])("when the hub answers %i with other bytes, work goes on without embeddings and says so", async (status, cause) => {
  const hub = createServer((_, response) => response.writeHead(status).end("<html>")).listen(0, "127.0.0.1");
  await once(hub, "listening");
  onTestFinished(() => hub.close().closeAllConnections());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  vi.stubEnv("ITEMWISE_CACHE", files.path("cache")).stubEnv("ITEMWISE_EMBEDDER", "");
  const notices = vi.spyOn(console, "error").mockImplementation(() => {});
  expect(await loadEmbedder()).toBeUndefined();
  expect(notices.mock.lastCall![0]).toMatch(new RegExp(`without text embeddings.*${cause}.*ITEMWISE_EMBEDDER`));
  expect(existsSync(files.path("cache"))).toBe(false);
});

test("a folder that lacks the model, or holds another, is refused", async () => {
  vi.stubEnv("ITEMWISE_EMBEDDER", files.path(""));
  await expect(loadEmbedder()).rejects.toThrow("has no model_quantized.onnx");
  files.write("model_quantized.onnx", "something else");
  await expect(loadEmbedder()).rejects.toThrow("not the expected file");
});
