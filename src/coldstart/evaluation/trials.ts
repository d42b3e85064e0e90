/** What an evaluation runs: the predictors beside their baselines, and Epi2Diff's ablations. */
import type { TraceFeatures } from "../features/item-features.ts";
import { TRANSITION_VARIANTS } from "../features/process.ts";
import { fixedShuffle, type Example } from "../predictors/example.ts";
import { GROUP_NAMES, GROUPS } from "../predictors/grouped/groups.ts";
import type { Predictor } from "../predictors/model.ts";
import { PAPER_GROUPS } from "../predictors/paper/recipe.ts";
import { STARTER } from "../predictors/starter.ts";
import type { TrainOptions } from "../predictors/train.ts";
import type { Ablation } from "../choices.ts";
import type { Method, Trial } from "./cross-validate.ts";
import { groupedMethod, guessesOf, lengthMethod, meanMethod, paperMethod } from "./methods.ts";

export interface TrialOptions extends Pick<TrainOptions, "kind" | "learner" | "maxItems"> {
  scale: Predictor["scale"];
  ablations?: readonly Ablation[];
  /** Each fold trains on only so many items, drawn at random. */
  trainSize?: number;
}

type Variation = Omit<Trial, "section" | "method"> & Pick<TrainOptions, "kind" | "groups" | "transitions">;

const distinct = (values: string[]): string[] => [...new Set(values)].sort();
const none = (): TraceFeatures[] => [];

function groupVariations(kind: TrainOptions["kind"], embedded: boolean, rated: boolean): Variation[] {
  const all = (kind === "paper" ? [...PAPER_GROUPS] : GROUP_NAMES).filter((name) => embedded || name !== "embedding");
  const process = PAPER_GROUPS.filter((name) => name !== "embedding");
  // The grouped ridge's interactions read length, style, readability and vocabulary, so they leave along with any of those.
  const without = (...names: string[]): string[] => {
    const read = names.some((name) => ["length", "style", "readability", "vocabulary"].includes(name));
    return all.filter((name) => !names.includes(name) && !(read && name === "interactions"));
  };
  const semantic = [
    { name: "embedding only", groups: ["embedding"], keep: none },
    ...process.map((name) => ({ name: `embedding + ${name}`, groups: ["embedding", name] })),
  ];
  const text = GROUP_NAMES.filter((name) => !GROUPS[name].traced && name !== "ratings");
  return [
    ...(embedded ? semantic : []),
    { name: "process only", groups: process },
    ...process.map((name) => ({ name: `${name} only`, groups: [name] })),
    ...all
      .filter((name) => name === "embedding" || GROUPS[name].traced)
      .map((name) => ({ name: `without ${name}`, groups: without(name) })),
    ...(kind === "paper" ? [] : [{ name: "without the item's text", groups: without(...text) }]),
    ...(kind === "paper" || !rated ? [] : [{ name: "without ratings", unrated: true }]),
  ];
}

function traceVariations(traces: TraceFeatures[]): Variation[] {
  const [models, profiles] = [
    distinct(traces.map(({ model }) => model)),
    distinct(traces.map(({ profile }) => profile)),
  ];
  const variations: Variation[] = [];
  for (const model of models.length > 1 ? [...models, undefined] : [undefined]) {
    for (const profile of profiles.length > 1 ? [...profiles, undefined] : [undefined]) {
      const fits = (trace: TraceFeatures): boolean =>
        trace.model === (model ?? trace.model) && trace.profile === (profile ?? trace.profile);
      if ((model ?? profile) === undefined || !traces.some(fits)) continue;
      variations.push({
        name: `${model ?? "all models"}, ${profile ?? "all profiles"}`,
        keep: (own) => own.filter(fits),
      });
    }
  }
  return variations;
}

/** Profiles against as many repeats of the direct prompt. It needs both from some model, on most items. */
function rolloutVariations(examples: readonly Example[]): Variation[] {
  const all = examples.map(({ features }) => features.traces);
  return distinct(all.flat().map(({ model }) => model)).flatMap((model) => {
    const own = (traces: TraceFeatures[]): TraceFeatures[] => traces.filter((trace) => trace.model === model);
    const direct = (traces: TraceFeatures[]): TraceFeatures[] =>
      own(traces).filter(({ profile }) => profile === "direct");
    const profiled = (traces: TraceFeatures[]): TraceFeatures[] =>
      own(traces).filter(({ profile }, at, list) => list.findIndex((other) => other.profile === profile) === at);
    const counts = all.map((traces) => Math.min(direct(traces).length, profiled(traces).length)).sort((a, b) => a - b);
    const count = counts[counts.length >> 1];
    if (count < 2) return [];
    return [
      { name: `${model}, 1 direct`, keep: (traces: TraceFeatures[]) => direct(traces).slice(0, 1) },
      { name: `${model}, ${count} direct`, keep: (traces: TraceFeatures[]) => direct(traces).slice(0, count) },
      { name: `${model}, ${count} profiles`, keep: (traces: TraceFeatures[]) => profiled(traces).slice(0, count) },
    ];
  });
}

function transitionVariations(): Variation[] {
  const others = TRANSITION_VARIANTS.filter((variant) => variant !== "count");
  return [...others.map((variant) => [variant]), ...others.map((variant) => ["count" as const, variant])].map(
    (transitions) => ({ name: `paper's recipe, ${transitions.join(" + ")}`, kind: "paper", transitions }),
  );
}

export function trialsFor(examples: readonly Example[], options: TrialOptions): Trial[] {
  const { scale, learner, maxItems, trainSize, ablations = [] } = options;
  const sized =
    (method: Method): Method =>
    (training) =>
      method(trainSize ? fixedShuffle(training).slice(0, trainSize) : training);
  const trial = (
    section: string,
    { name, keep, unrated, kind = options.kind, groups, transitions }: Variation,
  ): Trial => ({
    section,
    name,
    keep,
    unrated,
    method: sized(
      kind === "paper"
        ? paperMethod(scale, { groups, transitions, learner })
        : groupedMethod(scale, { groups, maxItems }),
    ),
  });
  const traces = examples.flatMap(({ features }) => features.traces);
  const traced = traces.length > 0;
  const embedded = examples.some(({ features }) => features.embedding);
  const rated = examples.some(({ features }) => features.ratings);
  const section = "predictors";
  const variations: Record<Ablation, () => Variation[]> = {
    groups: () => groupVariations(options.kind, embedded, rated),
    traces: () => traceVariations(traces),
    transitions: transitionVariations,
    rollouts: () => rolloutVariations(examples),
  };
  const starter: Method = () => (items) => guessesOf(STARTER, items);
  return [
    { section, name: "mean", method: sized(meanMethod(scale)), keep: none },
    traced && { section, name: "trace length", method: sized(lengthMethod(scale)) },
    (traced || rated) && scale === "levels" && { section, name: "starter", method: starter },
    (traced || rated) && trial(section, { name: "item text alone", kind: "grouped", keep: none, unrated: true }),
    (traced || embedded) && trial(section, { name: "paper's recipe", kind: "paper" }),
    trial(section, { name: "grouped ridge", kind: "grouped" }),
    ...ablations.flatMap((name) => (traced ? variations[name]() : []).map((variation) => trial(name, variation))),
  ].filter((one) => one !== false);
}
