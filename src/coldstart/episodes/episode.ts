/** Schoenfeld's seven episodes of problem solving, and `answer`. The labeller's outputs are in this order. */
export const EPISODES = ["read", "analyze", "plan", "implement", "explore", "verify", "monitor", "answer"] as const;

export type Episode = (typeof EPISODES)[number];

export interface Sentence {
  text: string;
  /** Whether the sentence is in the model's thinking or in the solution that it wrote afterwards. */
  part: "think" | "answer";
}

export interface LabelledSentence extends Sentence {
  episode: Episode;
}

export interface LabelledTrace {
  model?: string;
  profile?: string;
  /** The model was cut off, so the trace's length is only a lower bound on its effort. */
  truncated: boolean;
  sentences: LabelledSentence[];
}

export interface Labeller {
  /** Labels one whole trace, in order: a sentence's episode depends on the question and on the other sentences. */
  label(stem: string, sentences: readonly Sentence[]): Promise<Episode[]>;
}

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
