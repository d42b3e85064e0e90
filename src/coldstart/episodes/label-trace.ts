import type { Trace } from "../../records/item.ts";
import { parseTrace } from "../traces/parse-trace.ts";
import { questionText, type Question } from "../traces/prompts.ts";
import type { LabelledTrace, Labeller, Sentence } from "./episode.ts";
import { splitSentences } from "./split-sentences.ts";

/** A trace's sentences, thinking first. */
export function traceSentences(parts: Record<Sentence["part"], string>): Sentence[] {
  return (["think", "answer"] as const).flatMap((part) => splitSentences(parts[part]).map((text) => ({ text, part })));
}

export async function labelTrace(labeller: Labeller, item: Question, trace: Trace): Promise<LabelledTrace> {
  const parsed = parseTrace(trace);
  const sentences = traceSentences(parsed);
  const episodes = await labeller.label(questionText(item), sentences);
  return {
    model: trace.model,
    profile: trace.profile,
    truncated: parsed.truncated,
    sentences: sentences.map(({ text, part }, index) => ({ text, part, episode: episodes[index] })),
  };
}
