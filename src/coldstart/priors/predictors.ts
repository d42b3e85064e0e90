import type { Belief } from "../../maths/gaussian.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import { predictorSchema, type Predictor, type TrainedPredictor } from "../predictors/model.ts";
import type { Prediction } from "../predictors/predict.ts";
import type { RaterScale } from "../predictors/raters.ts";
import type { Shift } from "../predictors/extrapolation/widen.ts";
import { STARTER } from "../predictors/starter.ts";
import { LINK } from "../tuning.ts";
import { assumedLabelLink, assumedLink, type Label, type LabelKind, type Link, type Signal } from "./link.ts";

/** All that is kept of an item to predict it again, or to learn from it. */
export interface ItemRecord {
  features: ItemFeatures;
  /** Its label or facility. Its `ratings` are among the features. */
  rating?: Label;
  group?: string;
}

/** What a bank has learned about predicting its items. */
export interface Learned {
  /** Null for a signal that is not used. `outside` is the uploaded model's, or else the starter's. */
  links: Record<LabelKind | "outside", Link | null>;
  /** Each rater's scale and weight, for the starter. */
  raters?: RaterScale[];
  /** What the training items spanned. Priors from any source are widened for an item that lies beyond it. */
  reach?: {
    /** Left out when it is the bank's own predictor. */
    model?: TrainedPredictor;
    /** The items that were trained on, by number, and the `shiftOf` the others. */
    trained: number[];
    shift: Shift;
  };
  /** The bank's own predictor, in logits, once it has won. */
  own?: {
    model: TrainedPredictor;
    /** What its labels leave unknown of difficulty, which its error against them cannot show. */
    ratingVariance: number;
    /** By item number, for those that it was fitted to: what it predicted without them. */
    heldOut: Record<number, Belief>;
  };
}

export interface Predictors {
  uploaded: Predictor | null;
  /** Null until the bank has first trained. */
  learned: Learned | null;
  /** The mean and the sd of the bank's difficulties. */
  bank: Belief;
}

/** Stored models may be older than some of their fields, which parsing fills in. */
export function withDefaults({ uploaded, learned }: Omit<Predictors, "bank">): Omit<Predictors, "bank"> {
  const own = learned?.own && { ...learned.own, model: predictorSchema.parse(learned.own.model) as TrainedPredictor };
  return { uploaded: uploaded && predictorSchema.parse(uploaded), learned: learned && { ...learned, own } };
}

export function outsideModel(uploaded: Predictor | null, raters: RaterScale[] = []): Predictor {
  return uploaded ?? { ...STARTER, raters };
}

/** The starter's predictions are already shrunk for use on any subject, so they are not shrunk again. */
export function assumedLinks({ uploaded }: Pick<Predictors, "uploaded">): Learned["links"] {
  return {
    outside: assumedLink(uploaded ? LINK.correlation : 1),
    level: assumedLabelLink("level"),
    number: assumedLabelLink("number"),
    facility: assumedLabelLink("facility"),
  };
}

/** A prediction in sds of its model's own targets. Nothing where the model had nothing to go on. */
export function signalOf({ baseline }: Predictor, { mean, sd, level }: Prediction): Signal | undefined {
  return level === null ? undefined : { value: (mean - baseline.mean) / baseline.sd, noise: sd / baseline.sd };
}
