import { openAsBlob, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { diskCache } from "../../src/cli/disk-cache.ts";
import { loadEmbedder } from "../../src/cli/load-models.ts";
import { miniLmFiles } from "../../src/cli/minilm-files.ts";
import { scratch } from "../support/cli.ts";
import { startOnnxWorker } from "../support/start-onnx-worker.ts";
import { TRACE } from "../support/worked-trace.ts";

// The model is fetched into the usual cache, once. Embeddings go to an empty one, so that they are really computed.
const files = (await miniLmFiles())!;
vi.stubEnv("ITEMWISE_EMBEDDER", dirname(files.tokenizer)).stubEnv("ITEMWISE_CACHE", scratch().path("cache"));
const embedder = (await loadEmbedder())!;
const post = await startOnnxWorker();

const dot = (first: Float32Array, second: Float32Array) => first.reduce((sum, value, at) => sum + value * second[at], 0);
const LONG = "The otter floats on its back and cracks a shell. ".repeat(1000);

test("similarities match those that Sentence-Transformers publishes for the full-precision model", async () => {
  const texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."];
  const [weather, sunny, stadium] = await Promise.all(texts.map((text) => embedder.embed(text)));
  expect(dot(weather, weather)).toBeCloseTo(1, 5);
  expect(dot(weather, sunny)).toBeCloseTo(0.666, 1);
  expect(dot(weather, stadium)).toBeCloseTo(0.1046, 1);
  expect(dot(sunny, stadium)).toBeCloseTo(0.1411, 1);
});

test("a long text is cut at the model's limit, and an empty one is finite", async () => {
  expect(await embedder.embed(LONG)).toEqual(await embedder.embed(LONG.slice(0, 2000)));
  expect((await embedder.embed("")).every(Number.isFinite)).toBe(true);
});

test("an embedding is kept on disk, and read back exactly", async () => {
  const entries = () => readdirSync(diskCache("").folder, { recursive: true }).length;
  const first = await embedder.embed("Kept");
  const before = entries();
  expect(await (await loadEmbedder())!.embed("Kept")).toEqual(first);
  await embedder.embed("New");
  expect(entries()).toBe(before + 1);
});

test("workerd gives the same vectors as Node, with both models within an isolate's memory", async ({ annotate }) => {
  const form = new FormData();
  for (const [name, path] of Object.entries(files)) form.set(name, await openAsBlob(path));
  const labelling = await post("/label", JSON.stringify({ item: {}, trace: { text: TRACE } }));
  await post("/load", form);
  for (const text of ["Ünïcode 数学 $x^2$", LONG]) expect((await post("/embed", text)).result).toEqual([...(await embedder.embed(text))]);
  const { mebibytes } = await post("/label", JSON.stringify({ item: {}, trace: { text: LONG } }));
  await annotate(`WebAssembly memory: ${labelling.mebibytes} MiB with the labeller, ${mebibytes} MiB with MiniLM too`);
  expect(mebibytes).toBeLessThan(100);
});
