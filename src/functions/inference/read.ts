import type { LabelledTrace } from "../../coldstart/episodes/episode.ts";
import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import { itemFeatures } from "../../coldstart/features/item-features.ts";
import { consensusAgainstKey } from "../../coldstart/features/solver-consensus.ts";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import { priorFor, type Verdict } from "../../coldstart/priors/prior.ts";
import { labelOf } from "../../coldstart/priors/label.ts";
import type { Reading } from "../../coldstart/scoring/job.ts";
import { nextRequest } from "../../coldstart/scoring/next-request.ts";
import { questionText } from "../../coldstart/traces/question-text.ts";
import type { Item } from "../../records/item.ts";
import type { ReasonerConfiguration } from "../../inference/reasoner/configuration.ts";
import { offerFor } from "./ask.ts";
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

export function verdictOn(predictors: Predictors, record: ItemRecord, item: number): Verdict {
  const { prior, validated, from, help } = priorFor(predictors, record, item);
  const { words, embedding } = record.features;
  if (words !== "" && !embedding && !help.includes("no_embedding")) help.push("no_minilm");
  return { prior, validated, from, help };
}

export function readingOf(
  predictors: Predictors,
  { item, wish }: Submission,
  record: ItemRecord,
  reasoner: ReasonerConfiguration | undefined,
): Reading {
  const { features } = record;
  return {
    ...verdictOn(predictors, record, item),
    traces: features.traces.length,
    picture: features.picture,
    consensus: consensusAgainstKey(features),
    solver: wish && reasoner && nextRequest(predictors, features, item, offerFor(reasoner, wish)),
    maxTokens: reasoner?.maxTokens,
  };
}
