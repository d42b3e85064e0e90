/** The slow work of the predictor commands, as tasks that any thread can do. */
import { labelTrace } from "../../coldstart/episodes/label-trace.ts";
import type { Labeller } from "../../coldstart/episodes/episode.ts";
import { scoreFold, type Folded, type ScoredInFold } from "../../coldstart/evaluation/cross-validate.ts";
import { itemFeatures, type ItemFeatures } from "../../coldstart/features/item-features.ts";
import { trialsFor, type TrialOptions } from "../../coldstart/evaluation/trials.ts";
import { questionText } from "../../coldstart/traces/prompts.ts";
import type { Item } from "../../records/item.ts";
import { cachedEmbedder, loadLabeller } from "../load-models.ts";
import type { MiniLmFiles } from "../minilm-files.ts";

/** For each kind of work: what all its tasks share, one task, and that task's result. */
export interface Works {
  features: { shared: { minilm: MiniLmFiles | undefined }; task: Item; result: ItemFeatures };
  folds: {
    shared: { examples: Folded[]; options: TrialOptions };
    task: { trial: number; fold: number };
    result: ScoredInFold[];
  };
}
export type WorkName = keyof Works;
export type Performer<Name extends WorkName> = (task: Works[Name]["task"]) => Promise<Works[Name]["result"]>;

export const PERFORMERS: { [Name in WorkName]: (shared: Works[Name]["shared"]) => Performer<Name> } = {
  /** A model is loaded only if something needs it. */
  features({ minilm }) {
    const embedder = minilm && cachedEmbedder(minilm);
    let labeller: Labeller | undefined;
    return async (item) => {
      const traces = [];
      for (const trace of item.traces ?? [])
        traces.push(await labelTrace((labeller ??= await loadLabeller()), item, trace));
      const text = questionText(item);
      return itemFeatures(item, traces, text ? await embedder?.embed(text) : undefined);
    };
  },
  folds({ examples, options }) {
    const trials = trialsFor(examples, options);
    return async ({ trial, fold }) => scoreFold(examples, trials[trial], fold);
  },
};
