import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { packagePath } from "../../src/cli/package-path.ts";
import { EPISODES, type Episode, type LabelledSentence } from "../../src/coldstart/episodes/episode.ts";
import { traceSentences } from "../../src/coldstart/episodes/label-trace.ts";
import { parseTrace } from "../../src/coldstart/traces/parse-trace.ts";
import type { Item } from "../../src/records/item.ts";

export interface CorpusTrace {
  /** Which set the trace is from. */
  source: string;
  /** Its problem. Traces of one problem stay in one fold. */
  item: string;
  stem: string;
  text?: string;
  /** `other` holds further labellers' opinions, by name. */
  sentences: (LabelledSentence & { other?: Record<string, Episode> })[];
}

export function readJsonLines<Row>(path: string): Row[] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

export function thinkArm(data: string, file: "train" | "gold"): CorpusTrace[] {
  const traces = readJsonLines<CorpusTrace>(`${data}/episodes/${file}.jsonl.gz`);
  return traces.map((trace) => ({ ...trace, source: "ThinkARM" }));
}

/**
 * The traces written for this project, in sentences/. Each has a line `? question`, then a line `episode sentence`
 * for each sentence. A line `</think>` ends the thinking, and `\n` stands for a line break.
 */
function writtenTraces(): CorpusTrace[] {
  const folder = packagePath("scripts/labeller/sentences");
  return readdirSync(folder).flatMap((file) => {
    const blocks = readFileSync(`${folder}/${file}`, "utf8").trim().split("\n\n");
    return blocks.map((block) => {
      const [question, ...lines] = block.split("\n");
      const close = lines.indexOf("</think>");
      const sentences = lines.flatMap((line, at): LabelledSentence[] => {
        if (at === close) return [];
        const episode = EPISODES.find((name) => line.startsWith(`${name} `));
        if (!episode) throw new Error(`${file}: no episode at the start of "${line}"`);
        const text = line.slice(episode.length + 1).replace(/\\n(?!eq)/g, "\n");
        return [{ text, episode, part: at < close ? "think" : "answer" }];
      });
      return { source: `written: ${file.replace(".txt", "")}`, item: question, stem: question.slice(2), sentences };
    });
  });
}

/** Each episode's letter in math500-labels.jsonl, in the order of EPISODES. */
const LETTERS = "rnpievma";

/**
 * Public traces on MATH-500, with this project's labels. A label such as `120p` gives an episode from that character
 * of the trace on, so the labels hold no text and outlive a change to the splitter.
 */
function math500(data: string): CorpusTrace[] {
  const items = new Map(readJsonLines<Item>(`${data}/items/math500.jsonl.gz`).map((item) => [item.id, item]));
  const lines = readFileSync(packagePath("scripts/labeller/math500-labels.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => {
    const { id, model, labels } = JSON.parse(line) as Record<"id" | "model" | "labels", string>;
    const { stem = "", traces = [] } = items.get(id)!;
    const trace = traces.find((candidate) => candidate.model === model)!;
    const marks = labels.split(" ");
    let position = 0;
    const sentences = traceSentences(parseTrace(trace)).map((sentence) => {
      const start = trace.text.indexOf(sentence.text, position);
      position = start + sentence.text.length;
      const mark = marks.findLast((candidate) => parseInt(candidate) <= start)!;
      return { ...sentence, episode: EPISODES[LETTERS.indexOf(mark.at(-1)!)] };
    });
    return { source: "MATH-500", item: id, stem, sentences };
  });
}

/** All that the shipped labeller learns from. */
export function trainingTraces(data: string): CorpusTrace[] {
  return [...thinkArm(data, "train"), ...math500(data), ...writtenTraces()];
}
