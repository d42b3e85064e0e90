import { Tokenizer } from "@huggingface/tokenizers";
import type { Embedder } from "../coldstart/embedder.ts";
import { MINILM } from "./minilm.ts";
import type { Ort } from "./ort.ts";

/** Text past this would not fit the model's tokens, so it is not worth tokenizing. */
const CHARACTERS = MINILM.tokens * 16;

/**
 * all-MiniLM-L6-v2 with mean pooling; `tokenizerFile` is its parsed tokenizer.json. It runs one text at a time: int8
 * activations are scaled over a whole batch, so batching would make a text's vector depend on its neighbours.
 */
export async function createEmbedder(ort: Ort, bytes: Uint8Array, tokenizerFile: object): Promise<Embedder> {
  const tokenizer = new Tokenizer(tokenizerFile, {});
  const session = await ort.InferenceSession.create(bytes);
  return {
    async embed(text) {
      const { ids } = tokenizer.encode(text.slice(0, CHARACTERS));
      // The tokenizer does not truncate. The closing [SEP] stays.
      if (ids.length > MINILM.tokens) ids.splice(MINILM.tokens - 1, ids.length - MINILM.tokens);
      const shape = [1, ids.length];
      const output = await session.run({
        input_ids: new ort.Tensor("int64", BigInt64Array.from(ids, BigInt), shape),
        attention_mask: new ort.Tensor("int64", new BigInt64Array(ids.length).fill(1n), shape),
        token_type_ids: new ort.Tensor("int64", new BigInt64Array(ids.length), shape),
      });
      const states = output.last_hidden_state.data as Float32Array;
      const sum = new Float32Array(MINILM.dimensions);
      for (let index = 0; index < states.length; index++) sum[index % MINILM.dimensions] += states[index];
      const length = Math.hypot(...sum);
      return sum.map((value) => value / length);
    },
  };
}
