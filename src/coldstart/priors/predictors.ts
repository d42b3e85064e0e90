import type { Belief } from "../../maths/belief.ts";
import type { ItemFeatures } from "../features/item-features.ts";
import type { Predictor } from "../predictors/model.ts";
import type { Prediction } from "../predictors/predict.ts";
import { STARTER } from "../predictors/starter.ts";
import { assumedLink, type Link, type Signal } from "./link.ts";
import { assumedRatingLink, OUTSIDE_CORRELATION, type Rating, type RatingKind } from "./rating.ts";

/** All that is kept of an item to predict it again, or to learn from it. */
export interface ItemRecord {
  features: ItemFeatures;
  rating?: Rating;
  group?: string;
}

/** What a bank has learned about predicting its items. */
export interface Learned {
  /** Null for a signal that is not used. `outside` is the uploaded model's, or else the starter's. */
  links: Record<RatingKind | "outside", Link | null>;
  /** The bank's own predictor, in logits, once it has won. */
  own?: {
    model: Predictor;
    /** What its ratings leave unknown of difficulty, which its error against them cannot show. */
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

export const outsideModel = ({ uploaded }: Pick<Predictors, "uploaded">): Predictor => uploaded ?? STARTER;

/** The starter's predictions are already shrunk for use on any subject, so they are not shrunk again. */
export function assumedLinks({ uploaded }: Pick<Predictors, "uploaded">): Learned["links"] {
  return {
    outside: assumedLink(uploaded ? OUTSIDE_CORRELATION : 1),
    level: assumedRatingLink("level"),
    number: assumedRatingLink("number"),
    facility: assumedRatingLink("facility"),
  };
}

/** A prediction in sds of its model's own targets. Nothing where the model had nothing to go on. */
export function signalOf({ baseline }: Predictor, { mean, sd, level }: Prediction): Signal | undefined {
  return level === null ? undefined : { value: (mean - baseline.mean) / baseline.sd, noise: sd / baseline.sd };
}
