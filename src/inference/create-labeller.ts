import { EPISODES, type Episode, type Labeller } from "../coldstart/episodes/episode.ts";
import { sentenceFeatures } from "../coldstart/episodes/sentence-features.ts";
import type { Ort } from "./ort.ts";

/** A long trace is run in windows of sentences, with context on each side, so that the runtime's memory stays flat. */
const WINDOW = 384;
const CONTEXT = 32;

/** The episode labeller; `bytes` is models/labeller.onnx. */
export async function createLabeller(ort: Ort, bytes: Uint8Array): Promise<Labeller> {
  const session = await ort.InferenceSession.create(bytes);
  return {
    async label(stem, sentences) {
      const { keys, weights, bounds } = sentenceFeatures(stem, sentences);
      const episodes: Episode[] = [];
      for (let start = 0; start < sentences.length; start += WINDOW) {
        const first = Math.max(start - CONTEXT, 0);
        const last = Math.min(start + WINDOW + CONTEXT, sentences.length);
        const [from, to] = [bounds[first], bounds[last]];
        const { episode } = await session.run({
          keys: new ort.Tensor("int32", keys.subarray(from, to)),
          weights: new ort.Tensor("float32", weights.subarray(from, to), [to - from, 1]),
          ends: new ort.Tensor(
            "int32",
            bounds.subarray(first + 1, last + 1).map((bound) => bound - from - 1),
          ),
        });
        const labels = (episode.data as Int32Array).subarray(start - first, start - first + WINDOW);
        for (const label of labels) episodes.push(EPISODES[label]);
      }
      return episodes;
    },
  };
}
