import type { LabelledTrace } from "../../coldstart/episodes/episode.ts";
import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import { itemFeatures } from "../../coldstart/features/item-features.ts";
import { consensusAgainstKey } from "../../coldstart/features/solver-consensus.ts";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import { priorFor, type Verdict } from "../../coldstart/priors/prior.ts";
import { ratingOf } from "../../coldstart/priors/rating.ts";
import { wantsTrace } from "../../coldstart/priors/traces-wanted.ts";
import { questionText } from "../../coldstart/traces/question-text.ts";
import type { Item } from "../../records/item.ts";
import type { Solver } from "../../inference/reasoner/reasoner.ts";
import type { Models } from "./models.ts";
import type { Reading, Submission } from "./protocol.ts";

/** Labels an item's traces and embeds its text. */
export async function describeItem(
  { labeller, embedder }: Models,
  item: Item,
): Promise<{ record: ItemRecord; traces: LabelledTrace[] }> {
  const traces: LabelledTrace[] = [];
  for (const trace of item.traces ?? []) traces.push(await labelTrace(labeller, item, trace));
  const text = questionText(item);
  const features = itemFeatures(item, traces, text ? await embedder?.embed(text) : undefined);
  return { record: { features, rating: ratingOf(item), group: item.group }, traces };
}

export function verdictOn(predictors: Predictors, record: ItemRecord, item: number): Verdict {
  const { prior, validated, from, help } = priorFor(predictors, record, item);
  const { words, embedding } = record.features;
  if (words !== "" && !embedding && !help.includes("no_embedding")) help.push("no_minilm");
  return { prior, validated, from, help };
}

export function readingOf(
  predictors: Predictors,
  { item, mayBuy }: Submission,
  record: ItemRecord,
  solvers: Solver[],
): Reading {
  const { features } = record;
  const traces = features.traces.length;
  return {
    ...verdictOn(predictors, record, item),
    traces,
    picture: features.picture,
    consensus: consensusAgainstKey(features),
    solver: mayBuy && wantsTrace(predictors, features, item, solvers.length) ? solvers[traces] : undefined,
  };
}
