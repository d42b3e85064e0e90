import { EPISODES, type Episode, type Labeller } from "../coldstart/episodes/episode.ts";
import { sentenceFeatures, type SentenceFeatures } from "../coldstart/episodes/sentence-features.ts";
import type { Tensor } from "onnxruntime-web";
import type { Ort } from "./ort.ts";

/** A long trace is run in windows of sentences, with context on each side, so that the runtime's memory stays flat. */
const WINDOW = 384;
const CONTEXT = 32;

/** Features are summed in blocks of this many, by one matrix product, which is far faster than weighting each. */
const BLOCK = 32;

/** The model's inputs for the sentences from `first` up to `last`. Each fills whole blocks, padded with weights of 0. */
function inputsOf(ort: Ort, features: SentenceFeatures, first: number, last: number): Record<string, Tensor> {
  const { bounds } = features;
  const ends = new Int32Array(last - first);
  const capacity = bounds[last] - bounds[first] + BLOCK * ends.length;
  const [keys, weights] = [new Int32Array(capacity), new Float32Array(capacity)];
  let blocks = 0;
  for (let sentence = first; sentence < last; sentence++) {
    const [from, to] = [bounds[sentence], bounds[sentence + 1]];
    keys.set(features.keys.subarray(from, to), blocks * BLOCK);
    weights.set(features.weights.subarray(from, to), blocks * BLOCK);
    blocks += Math.ceil((to - from) / BLOCK);
    ends[sentence - first] = blocks - 1;
  }
  return {
    keys: new ort.Tensor("int32", keys.subarray(0, blocks * BLOCK), [blocks, BLOCK]),
    weights: new ort.Tensor("float32", weights.subarray(0, blocks * BLOCK), [blocks, 1, BLOCK]),
    ends: new ort.Tensor("int32", ends),
  };
}

/** The episode labeller; `bytes` is models/labeller.onnx. */
export async function createLabeller(ort: Ort, bytes: Uint8Array): Promise<Labeller> {
  const session = await ort.InferenceSession.create(bytes);
  return {
    async label(stem, sentences) {
      const features = sentenceFeatures(stem, sentences);
      const episodes: Episode[] = [];
      for (let start = 0; start < sentences.length; start += WINDOW) {
        const first = Math.max(start - CONTEXT, 0);
        const last = Math.min(start + WINDOW + CONTEXT, sentences.length);
        const { episode } = await session.run(inputsOf(ort, features, first, last));
        const labels = (episode.data as Int32Array).subarray(start - first, start - first + WINDOW);
        for (const label of labels) episodes.push(EPISODES[label]);
      }
      return episodes;
    },
  };
}
