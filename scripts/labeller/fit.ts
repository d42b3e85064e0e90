import { randomLcg } from "d3-random";
import { EPISODES } from "../../src/coldstart/episodes/episode.ts";
import { sentenceFeatures } from "../../src/coldstart/episodes/sentence-features.ts";
import type { CorpusTrace } from "./corpus.ts";
import { CLASSES, Network, type Example } from "./network.ts";
import { toOnnx } from "./to-onnx.ts";

const EPOCHS = 10;
/** Trained from different seeds. Their scores are added. */
const NETWORKS = 3;
/** Sentences in one gradient step. */
const RUN = 32;
/** A feature must occur in this many traces. */
const LEAST_TRACES = 3;
/** The share of a target that goes to each further labeller's opinion. */
const OTHER_OPINION = 0.2;

function target({ episode, other = {} }: CorpusTrace["sentences"][number]): Float32Array {
  const shares = new Float32Array(CLASSES);
  const opinions = Object.values(other).filter((opinion) => EPISODES.includes(opinion));
  for (const opinion of opinions) shares[EPISODES.indexOf(opinion)] += OTHER_OPINION;
  shares[EPISODES.indexOf(episode)] += 1 - opinions.length * OTHER_OPINION;
  return shares;
}

function train(examples: Example[][], features: number, seed: number): Network {
  const random = randomLcg(seed);
  const network = new Network(features, random);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const runs = examples.flatMap((trace) => {
      const cuts = [0];
      for (let cut = Math.floor(RUN * (0.5 + random())); cut < trace.length - RUN / 2; cut += RUN) cuts.push(cut);
      return cuts.map((cut, at) => ({ order: random(), sentences: trace.slice(cut, cuts[at + 1]) }));
    });
    runs.sort((first, second) => first.order - second.order);
    runs.forEach(({ sentences }, at) => network.learn(sentences, 1 - (epoch + at / runs.length) / EPOCHS));
  }
  return network;
}

/** Trains a labeller, and gives its ONNX file. The same traces give the same file. */
export function fit(traces: CorpusTrace[]): Uint8Array {
  const features = traces.map(({ stem, sentences }) => sentenceFeatures(stem, sentences));
  const counts = new Map<number, number>();
  for (const { keys } of features) for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const vocabulary = [...counts.keys()].filter((key) => counts.get(key)! >= LEAST_TRACES);
  const rowOf = new Map(vocabulary.map((key, row) => [key, row]));

  const examples = features.map(({ keys, weights, bounds }, trace) =>
    traces[trace].sentences.map((sentence, at): Example => {
      const own = keys.subarray(bounds[at], bounds[at + 1]);
      return {
        rows: own.filter((key) => rowOf.has(key)).map((key) => rowOf.get(key)!),
        weights: weights.subarray(bounds[at], bounds[at + 1]).filter((_, feature) => rowOf.has(own[feature])),
        target: target(sentence),
      };
    }),
  );

  const networks = Array.from({ length: NETWORKS }, (_, index) => train(examples, vocabulary.length, index + 1));
  return toOnnx(vocabulary, networks);
}
