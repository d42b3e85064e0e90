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
