import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import type { Embedder, Encode, Tokenize } from "../inference/embedder.ts";
import type { Labeller } from "../coldstart/episodes/episode.ts";
import { createLabeller } from "../inference/labeller.ts";
import { MINILM } from "../inference/minilm.ts";
import type { Ort } from "../inference/ort.ts";
import { sha256 } from "../inference/sha256.ts";
import { diskCache } from "./disk-cache.ts";
import { miniLmFiles, type MiniLmFiles } from "./minilm-files.ts";
import { packagePath } from "./package-path.ts";

/** The runtime that Workers use, on one thread as there, so that training and serving see the same numbers. */
export async function loadOrt(): Promise<Ort> {
  // By default V8 optimises code that only loads a model, and exit waits for it: a short run takes three times as long.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  const ort = await import("onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  return ort;
}

export async function loadLabeller(): Promise<Labeller> {
  return createLabeller(await loadOrt(), await readFile(packagePath("models/labeller.onnx")));
}

async function loadTokenizer(files: MiniLmFiles): Promise<Tokenize> {
  const { createTokenizer } = await import("../inference/embedder.ts");
  return createTokenizer(JSON.parse(await readFile(files.tokenizer, "utf8")) as object);
}

async function loadEncoder(files: MiniLmFiles): Promise<Encode> {
  const { createEncoder } = await import("../inference/embedder.ts");
  return createEncoder(await loadOrt(), await readFile(files.model));
}

/** MiniLM, where it can be had. */
export async function loadEmbedder(): Promise<Embedder | undefined> {
  const files = await miniLmFiles();
  return files && cachedEmbedder(files);
}

/**
 * Embeddings are kept on disk by the tokens that the model reads, which the items of one long passage share. The model
 * is loaded only for tokens that are new.
 */
export function cachedEmbedder(files: MiniLmFiles): Embedder {
  const cache = diskCache(`vectors-${MINILM.revision.slice(0, 8)}-${MINILM.tokens}`);
  let tokenizer: Promise<Tokenize> | undefined;
  let encoder: Promise<Encode> | undefined;
  return {
    async embed(text) {
      const tokens = (await (tokenizer ??= loadTokenizer(files)))(text);
      const key = await sha256(tokens.join());
      const kept = await cache.get(key);
      if (kept?.length === MINILM.dimensions * 4) return new Float32Array(Uint8Array.from(kept).buffer);
      const vector = await (await (encoder ??= loadEncoder(files)))(tokens);
      // Where the cache cannot be written, as in a read-only container, only time is lost.
      await cache.put(key, new Uint8Array(vector.buffer)).catch(() => {});
      return vector;
    },
  };
}
