import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import { itemFeatures, type ItemFeatures } from "../../coldstart/features/item-features.ts";
import { questionText } from "../../coldstart/traces/question-text.ts";
import type { Item } from "../../records/item.ts";
import { loadEmbedder, loadLabeller } from "../load-models.ts";
import { progress } from "../progress.ts";

/** Each item's features, from the traces that it has. A model is loaded only if something needs it. */
export async function loadFeatures(items: readonly Item[], embed: boolean): Promise<ItemFeatures[]> {
  const labeller = items.some(({ traces }) => traces?.length) ? await loadLabeller() : undefined;
  const embedder = embed ? await loadEmbedder() : undefined;
  const bar = progress("Features", items.length);
  const features: ItemFeatures[] = [];
  for (const item of items) {
    const traces = [];
    for (const trace of item.traces ?? []) traces.push(await labelTrace(labeller!, item, trace));
    const text = questionText(item);
    bar.update(features.push(itemFeatures(item, traces, text ? await embedder?.embed(text) : undefined)));
  }
  bar.stop();
  return features;
}
