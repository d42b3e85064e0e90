/** What the API Worker asks of the inference Worker and of the training Worker. Neither stores anything. */
import type { Belief } from "../../maths/gaussian.ts";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import type { PriorEstimate } from "../../coldstart/priors/prior.ts";
import type { TrainingItem } from "../../coldstart/priors/retrain.ts";
import type { Explanation, PredictorView, TrainingView } from "../../coldstart/views.ts";
import type { BankScoring } from "../../api/scoring.ts";
import type { Item, Trace } from "../../records/item.ts";
import type { Failure, Assessment } from "../../coldstart/scoring/job.ts";
import type { ChatRequest } from "../../inference/reasoner/endpoint.ts";

/** A value as JSON. The API Worker stores and passes on the large ones without ever parsing them. */
export type Json<Value> = string & { of?: Value };

/** What a bank allows the reasoner to be asked about an item. */
export interface RequestPermit {
  /** The names of the raters that it need not ask. */
  asked: string[];
  /** Whether it has measured items to show a rater. */
  guided: boolean;
  ratingCost: number;
}

export interface Submission {
  item: number;
  /** With its traces and ratings, supplied or generated. */
  content: Item;
  /** Left out if nothing is to be asked for. */
  permit?: RequestPermit;
}

export type Reply = { tokens: number } & ({ trace: Trace } | Failure);

/** A bank's models run to a megabyte, so a call names them by a stamp, and carries them only when asked to. */
export interface Envelope {
  request: unknown;
  bank?: Belief;
  /** Left out by a bank that has no models. */
  stamp?: string;
  models?: Omit<Predictors, "bank">;
}

export const SEND_MODELS = 428;

/** Each call's request and reply. */
export interface InferenceCalls {
  status: [request: null, reply: { wasmBytes: number }];
  read: [
    request: Submission[],
    reply: {
      inference: NonNullable<BankScoring["inference"]>;
      results: ({ assessment: Assessment; record: Json<ItemRecord> } | { detail: string })[];
    },
  ];
  predict: [request: { item: number; record: Json<ItemRecord> }[], reply: PriorEstimate[]];
  explain: [request: { item: number; content: Item; prior: Belief }, reply: Explanation];
  ask: [request: ChatRequest, reply: Reply];
}

export type Sample = [Omit<Predictors, "learned">, ...TrainingItem[]];

export type TrainingReport = Pick<PredictorView, "kind" | "validated" | "held_out"> & {
  training: Omit<TrainingView, "finished_at">;
  priorVariance: number | null;
};
