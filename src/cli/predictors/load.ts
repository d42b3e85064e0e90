/** What the predictor commands read: items as features and as examples, and a model file. */
import type { LearnerName } from "../../coldstart/choices.ts";
import { assignFolds, type Folded } from "../../coldstart/evaluation/cross-validate.ts";
import type { ItemFeatures } from "../../coldstart/features/item-features.ts";
import { fixedShuffle, type Example } from "../../coldstart/predictors/example.ts";
import { predictorSchema, type Predictor } from "../../coldstart/predictors/model.ts";
import { modelName } from "../../coldstart/predictors/solvers.ts";
import { targetsOf, type Targets } from "../../coldstart/predictors/targets.ts";
import { questionText } from "../../coldstart/traces/prompts.ts";
import { WHOLE_FILE_BYTES } from "../../formats/files/source.ts";
import { InputError } from "../../records/input-error.ts";
import type { Item, Trace } from "../../records/item.ts";
import { counted } from "../../records/text.ts";
import { ensureTraces } from "../ensure-traces.ts";
import { miniLmFiles } from "../minilm-files.ts";
import { describeSummary, nameOf, peekFile, readItemFile, type FileItem, type ReadOptions } from "../read-file.ts";
import type { ReasonerOptions } from "../reasoner-options.ts";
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

export interface ExampleOptions extends ReadOptions, ReasonerOptions {
  onlyModels?: string[];
  onlyProfiles?: string[];
  maxItems: number;
  learner?: LearnerName;
  json?: boolean;
}

const FIELDS = { parameters: "parameters", facility: "share correct, as logits" };

/** The items of a file that say how hard they are: all of them, or a random sample of `most`. */
export async function readRated(path: string, options: ReadOptions, most: number): Promise<Targets<FileItem>> {
  const { items, summary } = await readItemFile(path, options);
  console.error(describeSummary(summary));
  const { scale, field, rated } = targetsOf(items, { file: nameOf(path) });
  if (field !== "label") console.error(`No item has a label, so difficulty is taken from their ${FIELDS[field]}.`);
  if (rated.length < items.length)
    console.error(`Left out ${counted(items.length - rated.length, "item")} with no ${field}.`);
  if (rated.length <= most) return { scale, field, rated };
  console.error(`Using a random ${most} of the ${rated.length} items.`);
  return { scale, field, rated: fixedShuffle(rated).slice(0, most) };
}

function selectTraces(items: FileItem[], { onlyModels, onlyProfiles }: ExampleOptions, file: string): FileItem[] {
  const wanted = ({ model = "", profile = "" }: Trace): boolean =>
    (onlyModels?.map(modelName).includes(modelName(model)) ?? true) && (onlyProfiles?.includes(profile) ?? true);
  const traces = items.flatMap((item) => item.traces ?? []);
  if ((onlyModels ?? onlyProfiles) && !traces.some(wanted)) {
    const found = [...new Set(traces.map(({ model = "unnamed", profile = "unnamed" }) => `${model} (${profile})`))];
    throw new InputError(`no trace is of that model and profile. It has: ${found.slice(0, 20).join(", ") || "none"}.`, {
      file,
    });
  }
  return items.map((item) => ({ ...item, traces: item.traces?.filter(wanted) }));
}

export async function loadExamples(
  path: string,
  options: ExampleOptions,
): Promise<{ scale: Predictor["scale"]; examples: (Example & { fold?: number })[] }> {
  const { scale, rated } = await readRated(path, options, options.maxItems);
  const items = selectTraces(
    await ensureTraces(
      rated.map(({ item }) => item),
      options,
      () => true,
    ),
    options,
    nameOf(path),
  );
  const features = await loadFeatures(items, true);
  const examples = rated.map(({ item: { group, fold }, target, variance }, at) => ({
    features: features[at],
    target,
    variance,
    group,
    fold,
  }));
  return { scale, examples };
}

export async function loadFolded(
  path: string,
  options: ExampleOptions & { folds: number },
): Promise<{ scale: Predictor["scale"]; examples: Folded[] }> {
  const { scale, examples } = await loadExamples(path, options);
  const folds = assignFolds(examples, options.folds, { file: nameOf(path) });
  const moved = examples.filter(({ fold }, at) => fold !== undefined && fold !== folds[at]).length;
  if (moved > 0)
    console.error(`Gave ${counted(moved, "item")} another fold, so that groups stay whole and no fold stands alone.`);
  return { scale, examples: examples.map((example, at) => ({ ...example, fold: folds[at] })) };
}

/** A model file that `train` wrote. */
export async function readModel(path: string): Promise<Predictor> {
  const { start, reading } = await peekFile(path, WHOLE_FILE_BYTES);
  const fault = (cause: string): Error => reading.fault(`this is not a model from \`itemwise train\`: ${cause}.`);
  let json: unknown;
  try {
    json = JSON.parse(start);
  } catch {
    throw fault("it is not JSON");
  }
  const { data, error } = predictorSchema.safeParse(json);
  if (data) return data;
  throw fault([error.issues[0].path.join("."), error.issues[0].message].filter(Boolean).join(": "));
}
