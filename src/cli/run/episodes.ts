import { once } from "node:events";
import type { LabelledSentence, Labeller } from "../../coldstart/episodes/episode.ts";
import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import { questionText } from "../../coldstart/traces/prompts.ts";
import { describeSummary } from "../../formats/files/summary.ts";
import { InputError } from "../../records/input-error.ts";
import type { ItemFile } from "../../formats/read.ts";
import type { EpisodesOptions } from "../commands/episodes.ts";
import { readTraces, type SplitTrace } from "../episodes/read-traces.ts";
import { showSentences, showTrajectory } from "../episodes/show-trace.ts";
import { loadLabeller } from "../load-models.ts";
import { nameOf } from "../read-file.ts";
import { printable } from "../table.ts";

type Labelled = Record<string, unknown> & { sentences: LabelledSentence[] };

async function* labelSplit(
  traces: AsyncIterable<SplitTrace>,
  labeller: Labeller,
  only?: string[],
): AsyncIterable<Labelled> {
  for await (const trace of traces) {
    if (only && ![trace.item, trace.id].some((id) => only.includes(id as string))) continue;
    const sentences = trace.sentences.map((sentence) => ({ ...sentence, part: sentence.part ?? "answer" }));
    const episodes = await labeller.label(trace.stem ?? "", sentences);
    yield { ...trace, sentences: sentences.map((sentence, index) => ({ ...sentence, episode: episodes[index] })) };
  }
}

async function* labelItems(file: ItemFile, labeller: Labeller, options: EpisodesOptions): AsyncIterable<Labelled> {
  console.error(describeSummary(file.summary));
  const chosen = file.items.filter(({ id }) => options.item?.includes(id) ?? true);
  const items = await (await import("../ensure-traces.ts")).ensureTraces(chosen, options);
  const lacking = items.filter(({ traces }) => !traces?.length).length;
  const fix = "Give items a stem and `traces`, or set ITEMWISE_REASONER_URL and ITEMWISE_REASONER_MODEL to get traces.";
  if (lacking > 0 && lacking === items.length)
    throw new InputError(`no item has a trace. ${fix}`, { file: file.summary.file });
  if (lacking > 0) console.error(`${lacking} of ${items.length} items have no trace. ${fix}`);
  for (const item of items)
    for (const trace of item.traces ?? [])
      yield { item: item.id, stem: questionText(item), ...(await labelTrace(labeller, item, trace)) };
}

function forPeople(trace: Labelled, number: number, withSentences: boolean): string {
  const names = [trace.item ?? trace.id ?? `Trace ${number}`, trace.model, trace.profile, trace.truncated && "cut off"];
  const title = printable(names.filter((name) => typeof name === "string" || typeof name === "number").join(", "));
  return [title, ...(withSentences ? showSentences(trace.sentences) : []), showTrajectory(trace.sentences), "\n"].join(
    "\n",
  );
}

export async function runEpisodes(path: string, options: EpisodesOptions): Promise<void> {
  const [file, labeller] = await Promise.all([readTraces(path, options), loadLabeller()]);
  const traces = "items" in file ? labelItems(file, labeller, options) : labelSplit(file, labeller, options.item);
  const { json, trace: asTrace, trajectory } = options;
  const shown = asTrace || trajectory || process.stdout.isTTY;
  let count = 0;
  for await (const trace of traces) {
    count++;
    let text: string;
    if (json) text = `${count === 1 ? "[" : ","}\n${JSON.stringify(trace)}`;
    else text = shown ? forPeople(trace, count, asTrace || !trajectory) : `${JSON.stringify(trace)}\n`;
    if (!process.stdout.write(text)) await once(process.stdout, "drain");
  }
  if (count === 0)
    throw new InputError(options.item ? "has no such --item." : "holds no traces.", { file: nameOf(path) });
  if (json) process.stdout.write("\n]\n");
}
