import { sha256 } from "./sha256.ts";

/** The sentence embedding's files. Predictors are fitted to these exact weights, so their digests are checked. */
export const MINILM = {
  repository: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  model: {
    path: "onnx/model_quantized.onnx",
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
  tokenizer: { path: "tokenizer.json", sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0" },
  dimensions: 384,
  /** Sentence-Transformers' limit for this model, its two special tokens included. */
  tokens: 256,
} as const;

/** What MiniLM's files are called in the folder that the inference Worker is given. */
export const MINILM_NAMES = { model: "model.onnx", tokenizer: "tokenizer.json" } as const;

const TIMEOUT_MS = 300_000;

/** Fetches one of MiniLM's files from Hugging Face, or from a mirror of it, and checks its digest. */
export async function downloadMiniLm(
  file: "model" | "tokenizer",
  hub = "https://huggingface.co",
): Promise<Uint8Array<ArrayBuffer>> {
  const url = `${hub.replace(/\/$/, "")}/${MINILM.repository}/resolve/${MINILM.revision}/${MINILM[file].path}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if ((await sha256(bytes)) !== MINILM[file].sha256) throw new Error(`${url} gave a file with the wrong digest`);
  return bytes;
}
