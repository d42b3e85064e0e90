import type { InferenceSession, Tensor } from "onnxruntime-web";

/** The part of onnxruntime-web that the models use. Node and Workers each load the runtime in their own way. */
export interface Ort {
  InferenceSession: typeof InferenceSession;
  Tensor: typeof Tensor;
}
