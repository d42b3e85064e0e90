/** all-MiniLM-L6-v2 with mean pooling, in its two steps: text to tokens, and tokens to a vector. */
import { Tokenizer } from "@huggingface/tokenizers";
import { MINILM } from "./minilm.ts";
import type { Ort } from "./ort.ts";

export interface Embedder {
  /** The text's meaning, as a vector of unit length. */
  embed(text: string): Promise<Float32Array>;
}

export type Tokenize = (text: string) => number[];
export type Encode = (tokens: number[]) => Promise<Float32Array>;

/** Text past this would not fit the model's tokens, so it is not worth tokenizing. */
const CHARACTERS = MINILM.tokens * 16;

/** `file` is the parsed tokenizer.json. A long text is cut to the model's limit, and its closing [SEP] stays. */
export function createTokenizer(file: object): Tokenize {
  const tokenizer = new Tokenizer(file, {});
  return (text) => {
    const { ids } = tokenizer.encode(text.slice(0, CHARACTERS));
    return ids.toSpliced(MINILM.tokens - 1, Math.max(0, ids.length - MINILM.tokens));
  };
}

/**
 * Runs one text at a time, with no padding. Batches are no faster, and int8 activations are scaled over a whole batch,
 * which would make a text's vector depend on its neighbours.
 */
export async function createEncoder(ort: Ort, bytes: Uint8Array): Promise<Encode> {
  const session = await ort.InferenceSession.create(bytes);
  return async (tokens) => {
    const shape = [1, tokens.length];
    const output = await session.run({
      input_ids: new ort.Tensor("int64", BigInt64Array.from(tokens, BigInt), shape),
      attention_mask: new ort.Tensor("int64", new BigInt64Array(tokens.length).fill(1n), shape),
      token_type_ids: new ort.Tensor("int64", new BigInt64Array(tokens.length), shape),
    });
    const states = output.last_hidden_state.data as Float32Array;
    const sum = new Float32Array(MINILM.dimensions);
    for (let at = 0; at < states.length;)
      for (let column = 0; column < sum.length; column++) sum[column] += states[at++];
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  };
}

/** Items that follow each other often share a passage that fills the model's tokens, so the last vector is kept. */
export async function createEmbedder(ort: Ort, bytes: Uint8Array, tokenizerFile: object): Promise<Embedder> {
  const [tokenize, encode] = [createTokenizer(tokenizerFile), await createEncoder(ort, bytes)];
  let last: { key: string; vector: Float32Array } | undefined;
  return {
    async embed(text) {
      const tokens = tokenize(text);
      const key = tokens.join();
      if (last?.key !== key) last = { key, vector: await encode(tokens) };
      return last.vector;
    },
  };
}
