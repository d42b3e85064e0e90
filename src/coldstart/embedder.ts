export interface Embedder {
  /** The text's meaning, as a vector of unit length. */
  embed(text: string): Promise<Float32Array>;
}
