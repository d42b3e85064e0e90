import type { Trace } from "../../records/item.ts";

export interface ParsedTrace {
  /** Empty when the model does not think aloud. */
  think: string;
  answer: string;
  truncated: boolean;
}

const OPENING_TAG = /<think(?:ing)?>|\[THINK\]/g;
const CLOSING_TAG = /<\/think(?:ing)?>|\[\/THINK\]/;

const untagged = (text: string): string => text.replace(OPENING_TAG, "").trim();

/**
 * Separates a trace's thinking from its solution, wherever the server put it: between tags, before a lone closing
 * tag, or in a field of its own. Thinking that never reaches a solution was cut off, whatever the trace says.
 */
export function parseTrace(trace: Trace): ParsedTrace {
  const pieces = trace.text.split(CLOSING_TAG);
  const last = pieces.pop()!;
  const unclosed = last.search(OPENING_TAG);
  if (unclosed >= 0) pieces.push(last.slice(unclosed));
  const answer = (unclosed >= 0 ? last.slice(0, unclosed) : last).trim();
  const inline = pieces.map(untagged).filter(Boolean).join("\n\n");
  const separate = untagged((trace.reasoning ?? "").split(CLOSING_TAG).join("\n\n"));
  // Some servers send the same thinking both ways.
  const think = separate === inline ? inline : `${separate}\n\n${inline}`.trim();
  // Many templates open the thinking in the prompt, so a trace that is cut off inside it has no tag at all.
  if (trace.truncated && pieces.length === 0 && think === "") return { think: answer, answer: "", truncated: true };
  return { think, answer, truncated: trace.truncated === true || answer === "" || unclosed >= 0 };
}
