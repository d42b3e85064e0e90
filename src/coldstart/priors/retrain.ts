import type { Belief } from "../../maths/gaussian.ts";
import { mean, weightedMean } from "../../maths/statistics.ts";
import type { PredictorView, Skill, TrainingView } from "../views.ts";
import { isReadable } from "../features/item-features.ts";
import type { Example } from "../predictors/example.ts";
import type { Predictor } from "../predictors/model.ts";
import { informedMean, predict, predictNear } from "../predictors/predict.ts";
import { assumeRaters } from "../predictors/raters.ts";
import { shiftOf } from "../predictors/extrapolation/widen.ts";
import { trainPredictor, type Training } from "../predictors/train.ts";
import { canValidate, LEAST_GROUPS, LEAST_ITEMS } from "../predictors/validation.ts";
import { SKILL } from "../tuning.ts";
import { assumedLabelLink, fitLink, LABEL_KINDS, throughLink, type Signal } from "./link.ts";
import { assumedLinks, outsideModel, signalOf, type ItemRecord, type Learned } from "./predictors.ts";
import { skillOf } from "../predictors/metrics.ts";

/**
 * An item to learn from. One with neither a measurement nor a label shows what is still to be predicted.
 * `measured` is from responses or given parameters, and never holds a prediction.
 */
export interface TrainingItem {
  item: number;
  id: string;
  record: ItemRecord;
  measured: Belief | null;
}

export interface Retraining {
  learned: Learned;
  report: Pick<PredictorView, "kind" | "validated" | "held_out"> & { training: Omit<TrainingView, "finished_at"> };
}

interface Case extends TrainingItem {
  target: Belief;
  /** Whether the target is what the item's label implies. */
  rated: boolean;
  signal: Signal | undefined;
}

/** Fewer items hardly move the bank's mean and sd, so no prior needs widening on their account. */
const LEAST_TO_SPAN = 10;

function fitLinks(
  items: (TrainingItem & Pick<Case, "signal">)[],
  uploaded: Predictor | null,
  bank: Belief,
): Learned["links"] {
  const links = assumedLinks({ uploaded });
  const predicted = items.flatMap(({ signal, measured }) => (signal && measured ? { ...signal, measured } : []));
  links.outside = fitLink(links.outside!, predicted, bank);
  for (const kind of LABEL_KINDS) {
    const rated = items.flatMap(({ record: { rating }, measured }) =>
      rating?.kind === kind ? { value: rating.value, noise: 0, measured } : [],
    );
    const assumed = assumedLabelLink(
      kind,
      rated.map(({ value }) => value),
    );
    const paired = rated.flatMap(({ measured, ...signal }) => (measured ? { ...signal, measured } : []));
    links[kind] = assumed && fitLink(assumed, paired, bank);
  }
  return links;
}

/**
 * A measurement scatters about the true difficulty, so training may discount its variance. The true difficulty scatters
 * about what a label implies, so that only lowers the weight, and is added to predictions afterwards.
 */
function exampleOf({ item, record: { features, group }, target, rated }: Case, bank: Belief): Example {
  const variance = target.sd ** 2;
  return {
    features,
    group,
    position: item,
    target: target.mean,
    ...(rated ? { weight: trustIn(target, bank) } : { variance }),
  };
}

const trustIn = (target: Belief, bank: Belief): number => 1 / (1 + (target.sd / bank.sd) ** 2 / SKILL.unexplained);

const varianceOf = ({ points }: Skill, own: Learned["own"]): number =>
  mean(points.map(({ predicted }) => predicted.sd ** 2)) + (own?.ratingVariance ?? 0);

function trainingRangeOf(
  { model }: Training,
  items: readonly TrainingItem[],
  cases: Case[],
  promoted: boolean,
): Learned["reach"] {
  const trained = new Set(cases.map(({ item }) => item));
  const others = items.flatMap(({ item, record }) => (trained.has(item) ? [] : record.features));
  const predictions = others.map((features) => informedMean(predictNear(model, features)));
  return {
    model: promoted ? undefined : { ...model, kind: "grouped", text: null, traced: null, conditions: [] },
    trained: [...trained],
    shift: shiftOf(model, others, predictions),
  };
}

function ownOf({ model, outOfFold }: Training, cases: Case[], bank: Belief): Learned["own"] {
  if (!model.skill.skilled) return undefined;
  const ratingVariance = weightedMean(
    cases.map(({ rated, target }) => (rated ? target.sd ** 2 : 0)),
    cases.map(({ target }) => trustIn(target, bank)),
  );
  const heldOut = cases.flatMap(({ item }, at) => (outOfFold[at] ? [[item, outOfFold[at]] as const] : []));
  return { model, ratingVariance, heldOut: Object.fromEntries(heldOut) };
}

function skillOn(cases: Case[], predicted: (one: Case) => Belief | undefined, bank: Belief): Skill | null {
  const points = cases.flatMap((one) => {
    const belief = predicted(one);
    return belief ? { id: one.id, predicted: belief, measured: one.target } : [];
  });
  return skillOf(points, bank);
}

/** Fits the links and the bank's own predictor, which is promoted only if it beats the outside one out of fold. */
export function retrain(items: readonly TrainingItem[], uploaded: Predictor | null, bank: Belief): Retraining {
  const raters = assumeRaters(
    items.map(({ record, measured }) => ({ features: record.features, target: measured?.mean })),
  );
  const outside = outsideModel(uploaded, raters);
  const read = items.map((one) => ({ ...one, signal: signalOf(outside, predict(outside, one.record.features)) }));
  const links = fitLinks(read, uploaded, bank);
  const cases = read.flatMap((one): Case | [] => {
    const {
      measured,
      record: { rating, features },
    } = one;
    const link = rating && links[rating.kind];
    const implied = link && throughLink(link, { value: rating.value, noise: 0 }, bank);
    const target = implied && implied.sd < (measured?.sd ?? Infinity) ? implied : measured;
    return target && isReadable(features) ? { ...one, target, rated: target !== measured } : [];
  });

  const linked = ({ signal }: Case): Belief | undefined =>
    signal && links.outside ? throughLink(links.outside, signal, bank) : undefined;
  const examples = cases.map((one) => exampleOf(one, bank));
  const enough = canValidate(examples);
  const training = examples.length >= LEAST_TO_SPAN ? trainPredictor(examples, { source: "bank" }) : undefined;
  const own = training && ownOf(training, cases, bank);
  const tested = cases.filter(({ item }) => own?.heldOut[item]);
  const ownSkill = skillOn(tested, ({ item }) => own!.heldOut[item], bank);
  const rival = skillOn(tested, (one) => linked(one) ?? bank, bank);
  const narrows = ownSkill !== null && varianceOf(ownSkill, own) < (1 - SKILL.leastBankGain) * bank.sd ** 2;
  const promoted = narrows && ownSkill.rmse < rival!.rmse;

  const outsideKind = uploaded ? "uploaded" : "starter";
  const errors =
    narrows &&
    `an out-of-fold error of ${ownSkill.rmse.toFixed(2)} logits, against ${rival!.rmse.toFixed(2)} without it`;
  const detail = !enough
    ? `Training needs ${LEAST_ITEMS} answered or labelled items with text, in at least ${LEAST_GROUPS} groups.`
    : errors
      ? `The bank's own predictor ${promoted ? "won" : "lost"}, with ${errors}.`
      : "The bank's own predictor did not clearly beat the mean out of fold.";
  const labelled = cases.filter(({ rated }) => rated).length;
  return {
    learned: {
      links,
      raters,
      reach: training && trainingRangeOf(training, items, cases, promoted),
      own: promoted ? own : undefined,
    },
    report: {
      kind: promoted ? "bank" : links.outside && outsideKind,
      validated: promoted || (links.outside?.validated ?? false),
      held_out: promoted ? ownSkill : skillOn(cases, linked, bank),
      training: { measured: cases.length - labelled, labelled, promoted, detail },
    },
  };
}

/** The variance of the priors that a retraining's predictor gives, on average. */
export function priorVariance({ learned, report }: Retraining): number | null {
  return report.validated && report.held_out ? varianceOf(report.held_out, learned.own) : null;
}
