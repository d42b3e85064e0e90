import { styleText } from "node:util";
import { trajectory, type Episode, type LabelledSentence } from "../../coldstart/episodes/episode.ts";
import { printable } from "../table.ts";

const COLOURS = {
  read: "blue",
  analyze: "cyan",
  plan: "magenta",
  implement: "white",
  explore: "yellow",
  verify: "green",
  monitor: "gray",
  answer: "red",
} as const satisfies Record<Episode, string>;
const MARGIN = 11;

const coloured = (episode: Episode, text: string): string =>
  styleText(COLOURS[episode], text, { stream: process.stdout });

/** Such as `read ×2 → plan → implement ×5 → answer`. */
export function showTrajectory(sentences: LabelledSentence[]): string {
  return trajectory(sentences)
    .map((run) => coloured(run.episode, run.sentences > 1 ? `${run.episode} ×${run.sentences}` : run.episode))
    .join(" → ");
}

/** A sentence to a line, with its episode named where it changes, so that it also reads without colour. */
export function showSentences(sentences: LabelledSentence[]): string[] {
  return sentences.flatMap(({ text, part, episode }, index) => {
    const before = sentences[index - 1] as LabelledSentence | undefined;
    const solutionBegins = before?.part === "think" && part === "answer";
    const name = solutionBegins || before?.episode !== episode ? episode : "";
    const line = coloured(episode, name.padEnd(MARGIN) + printable(text.replace(/\s+/g, " ")));
    return solutionBegins ? [`${"".padEnd(MARGIN)}── end of thinking ──`, line] : [line];
  });
}
