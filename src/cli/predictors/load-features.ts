import type { ItemFeatures } from "../../coldstart/features/item-features.ts";
import { questionText } from "../../coldstart/traces/question-text.ts";
import type { Item } from "../../records/item.ts";
import { miniLmFiles } from "../minilm-files.ts";
import { inThreads } from "./in-threads.ts";

const EMBEDDING_MS = 40;
const CHARACTERS_PER_MS = 3000;

/** Each item's features, from the traces that it has. */
export async function loadFeatures(items: readonly Item[], embed: boolean): Promise<ItemFeatures[]> {
  const minilm = embed ? await miniLmFiles() : undefined;
  // An item's id, label and ratings take no work, so changing them costs none.
  const tasks = items.map(({ passage, stem, options, answer, also_accept, topics, traces = [] }) => {
    const task = { id: "", passage, stem, options, answer, also_accept, topics, traces };
    const characters = traces.reduce(
      (sum, { text, reasoning = "" }) => sum + text.length + reasoning.length,
      questionText(task).length,
    );
    return {
      task,
      key: [task, minilm !== undefined],
      ms: characters / CHARACTERS_PER_MS + (minilm ? EMBEDDING_MS : 0),
    };
  });
  const features = await inThreads({ name: "features", label: "Features", shared: { minilm }, tasks });
  return features.map((one, at) => ({ ...one, ratings: items[at].ratings?.length ? items[at].ratings : undefined }));
}
