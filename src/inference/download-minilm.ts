import { MINILM } from "./minilm.ts";
import { sha256 } from "./sha256.ts";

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
