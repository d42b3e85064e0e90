import type { Episode, LabelledSentence } from "./episode.ts";

export interface Run {
  episode: Episode;
  sentences: number;
}

/** A trace's episodes in order, with each run of one episode collapsed. */
export function trajectory(sentences: readonly LabelledSentence[]): Run[] {
  const runs: Run[] = [];
  for (const { episode } of sentences) {
    if (runs.at(-1)?.episode !== episode) runs.push({ episode, sentences: 0 });
    runs.at(-1)!.sentences++;
  }
  return runs;
}
