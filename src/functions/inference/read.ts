import type { LabelledTrace } from "../../coldstart/episodes/episode.ts";
import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import { itemFeatures } from "../../coldstart/features/item-features.ts";
import { consensusAgainstKey } from "../../coldstart/features/solver-answer.ts";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import { priorFor, type PriorEstimate } from "../../coldstart/priors/prior.ts";
import { labelOf } from "../../coldstart/priors/link.ts";
import type { Assessment } from "../../coldstart/scoring/job.ts";
import { nextRequest } from "../../coldstart/scoring/next-request.ts";
import { questionText } from "../../coldstart/traces/prompts.ts";
import type { Item } from "../../records/item.ts";
import type { ReasonerConfiguration } from "../../inference/reasoner/configuration.ts";
import { candidatesFor } from "./ask.ts";
import type { Models } from "./models.ts";
import type { Submission } from "./protocol.ts";

/** Labels an item's traces and embeds its text. */
export async function describeItem(
  { labeller, embedder }: Models,
  item: Item,
): Promise<{ record: ItemRecord; traces: LabelledTrace[] }> {
  const traces: LabelledTrace[] = [];
  for (const trace of item.traces ?? []) traces.push(await labelTrace(labeller, item, trace));
  const text = questionText(item);
  const features = itemFeatures(item, traces, text ? await embedder?.embed(text) : undefined);
  return { record: { features, rating: labelOf(item), group: item.group }, traces };
}

export function estimatePrior(predictors: Predictors, record: ItemRecord, item: number): PriorEstimate {
  const { prior, validated, from, help } = priorFor(predictors, record, item);
  const { words, embedding } = record.features;
  if (words !== "" && !embedding && !help.includes("no_embedding")) help.push("no_minilm");
  return { prior, validated, from, help };
}

export function assess(
  predictors: Predictors,
  { item, permit }: Submission,
  record: ItemRecord,
  reasoner: ReasonerConfiguration | undefined,
): Assessment {
  const { features } = record;
  return {
    ...estimatePrior(predictors, record, item),
    traces: features.traces.length,
    picture: features.picture,
    consensus: consensusAgainstKey(features),
    solver: permit && reasoner && nextRequest(predictors, features, item, candidatesFor(reasoner, permit)),
    maxTokens: reasoner?.maxTokens,
  };
}
