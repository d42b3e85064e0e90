import { EPISODES, type Episode, type Labeller } from "../../src/coldstart/episodes/episode.ts";
import type { CorpusTrace } from "./corpus.ts";

export interface Verdict {
  source: string;
  wanted: Episode;
  given: Episode;
}

export async function verdicts(labeller: Labeller, traces: CorpusTrace[]): Promise<Verdict[]> {
  const all: Verdict[] = [];
  for (const { source, stem, sentences } of traces) {
    const given = await labeller.label(stem, sentences);
    all.push(...sentences.map(({ episode }, at) => ({ source, wanted: episode, given: given[at] })));
  }
  return all;
}

/** Accuracy, each episode's F1 = 2·hits / (wanted + given), and their plain mean. */
export function agreement(all: Verdict[]): { accuracy: number; macroF1: number; f1: number[] } {
  const hits = all.filter(({ wanted, given }) => wanted === given);
  const count = (some: Verdict[], side: "wanted" | "given", episode: Episode): number =>
    some.filter((verdict) => verdict[side] === episode).length;
  const f1 = EPISODES.map(
    (episode) =>
      (2 * count(hits, "given", episode)) / (count(all, "wanted", episode) + count(all, "given", episode) || 1),
  );
  return { accuracy: hits.length / all.length, macroF1: f1.reduce((sum, value) => sum + value) / f1.length, f1 };
}
