/** What MiniLM's files are called in the folder that the inference Worker is given. */
export const MINILM_NAMES = { model: "model.onnx", tokenizer: "tokenizer.json" } as const;
