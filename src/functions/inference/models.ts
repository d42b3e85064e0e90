import labellerBytes from "../../../models/labeller.onnx";
import { createEmbedder, type Embedder } from "../../inference/embedder.ts";
import type { Labeller } from "../../coldstart/episodes/episode.ts";
import { createLabeller } from "../../inference/labeller.ts";
import { MINILM_NAMES } from "../../inference/minilm.ts";
import type { InferenceEnv } from "./env.ts";
import { ort } from "./onnx-runtime.ts";

export interface Models {
  labeller: Labeller;
  embedder: Embedder | undefined;
}

let models: Models | undefined;
let loading = false;

async function loadEmbedder({ MINILM }: InferenceEnv): Promise<Embedder | undefined> {
  const tokenizer = await MINILM?.fetch(`http://minilm/${MINILM_NAMES.tokenizer}`);
  if (!MINILM || !tokenizer || tokenizer.status === 404) return undefined;
  const vocabulary = await tokenizer.json<object>();
  const model = await MINILM.fetch(`http://minilm/${MINILM_NAMES.model}`);
  return createEmbedder(ort, await model.bytes(), vocabulary);
}

/**
 * Loads the models once for the isolate, as a second copy would not fit. Others wait by polling: a promise that one
 * request began never settles if that request is cancelled.
 */
export async function loadModels(env: InferenceEnv): Promise<Models> {
  for (const until = Date.now() + 30_000; loading && Date.now() < until;) await scheduler.wait(20);
  if (models) return models;
  loading = true;
  try {
    const embedder = await loadEmbedder(env);
    return (models = { embedder, labeller: await createLabeller(ort, new Uint8Array(labellerBytes)) });
  } finally {
    loading = false;
  }
}
