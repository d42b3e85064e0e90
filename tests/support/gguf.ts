/** Repacks a Llama-architecture checkpoint as GGUF. llama.cpp's own converter needs PyTorch. */

type Value = string | boolean | { whole: number } | { real: number } | string[] | Int32Array;
interface Tensor {
  name: string;
  shape: number[];
  type: number;
  bytes: Buffer;
}

const ALIGNMENT = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [F32, BF16] = [0, 30];
const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "model.layers": "blk",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

const bytesOf = (array: ArrayBufferView) => Buffer.from(array.buffer as ArrayBuffer);
const u32 = (value: number) => bytesOf(Uint32Array.of(value));
const u64 = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length: number) => Buffer.alloc(-length & (ALIGNMENT - 1));

function encode(value: Value): Buffer[] {
  if (typeof value === "string") return [u32(STRING), text(value)];
  if (typeof value === "boolean") return [u32(BOOL), Buffer.of(Number(value))];
  if (value instanceof Int32Array) return [u32(ARRAY), u32(INT32), u64(value.length), bytesOf(value)];
  if (Array.isArray(value)) return [u32(ARRAY), u32(STRING), u64(value.length), ...value.map(text)];
  return "whole" in value ? [u32(UINT32), u32(value.whole)] : [u32(FLOAT32), bytesOf(Float32Array.of(value.real))];
}

/** Transformers rotates each head's two halves together, where llama.cpp rotates neighbouring rows. */
function interleaveHalves(bytes: Buffer, rows: number, headSize: number) {
  const width = bytes.length / rows;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % headSize;
      const source = row - within + (within >> 1) + ((within & 1) * headSize) / 2;
      return bytes.subarray(source * width, (source + 1) * width);
    }),
  );
}

function tensorsOf(safetensors: Buffer, headSize: number): Tensor[] {
  const start = 8 + Number(safetensors.readBigUInt64LE());
  const { __metadata__: _, ...index } = JSON.parse(safetensors.toString("utf8", 8, start));
  return Object.entries<any>(index).map(([source, { dtype, shape, data_offsets: offsets }]) => {
    if (dtype !== "BF16") throw new Error(`${source} is ${dtype}, not BF16.`);
    const name = Object.entries(NAMES).reduce((renamed, [from, to]) => renamed.replace(from, to), source);
    const bytes = safetensors.subarray(start + offsets[0], start + offsets[1]);
    if (shape.length === 1) {
      const widened = Uint32Array.from({ length: shape[0] }, (_, at) => bytes.readUInt16LE(2 * at) << 16);
      return { name, shape, type: F32, bytes: bytesOf(widened) };
    }
    return {
      name,
      shape,
      type: BF16,
      bytes: /attn_[qk]\./.test(name) ? interleaveHalves(bytes, shape[0], headSize) : bytes,
    };
  });
}

/** The pieces of the file, from model.safetensors and the parsed config.json, tokenizer.json and tokenizer_config.json. */
export function toGguf(safetensors: Buffer, config: any, tokenizer: any, tokenizerConfig: any): Buffer[] {
  const headSize = config.hidden_size / config.num_attention_heads;
  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(tokenizer.model.vocab)) tokens[id] = token;
  const types = new Int32Array(tokens.length).fill(NORMAL_TOKEN);
  for (const { id } of tokenizer.added_tokens) types[id] = CONTROL_TOKEN;
  const metadata = Object.entries<Value>({
    "general.architecture": "llama",
    "llama.block_count": { whole: config.num_hidden_layers },
    "llama.context_length": { whole: config.max_position_embeddings },
    "llama.embedding_length": { whole: config.hidden_size },
    "llama.feed_forward_length": { whole: config.intermediate_size },
    "llama.attention.head_count": { whole: config.num_attention_heads },
    "llama.attention.head_count_kv": { whole: config.num_key_value_heads },
    "llama.attention.layer_norm_rms_epsilon": { real: config.rms_norm_eps },
    "llama.rope.freq_base": { real: config.rope_theta },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": tokenizer.model.merges.map((merge: string | string[]) => [merge].flat().join(" ")),
    "tokenizer.ggml.bos_token_id": { whole: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { whole: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": tokenizerConfig.chat_template,
  });
  const tensors = tensorsOf(safetensors, headSize);
  let offset = 0;
  const header = Buffer.concat([
    Buffer.from("GGUF"),
    u32(3),
    u64(tensors.length),
    u64(metadata.length),
    ...metadata.flatMap(([key, value]) => [text(key), ...encode(value)]),
    ...tensors.flatMap(({ name, shape, type, bytes }) => {
      const entry = [text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset)];
      offset += bytes.length + padding(bytes.length).length;
      return entry;
    }),
  ]);
  return [header, ...tensors.map(({ bytes }) => bytes)].flatMap((piece) => [piece, padding(piece.length)]);
}
