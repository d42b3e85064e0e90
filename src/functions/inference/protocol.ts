/** What the API Worker asks of the inference Worker and of the training Worker. Neither stores anything. */
import type { Belief } from "../../maths/belief.ts";
import type { SolverConsensus } from "../../coldstart/features/solver-consensus.ts";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import type { Verdict } from "../../coldstart/priors/prior.ts";
import type { Lesson } from "../../coldstart/priors/retrain.ts";
import type { Question } from "../../coldstart/traces/question-text.ts";
import type { Explanation } from "../../coldstart/views/explanation.ts";
import type { PredictorView, TrainingView } from "../../coldstart/views/predictor.ts";
import type { BankScoring } from "../../coldstart/views/scoring.ts";
import type { Item, Trace } from "../../records/item.ts";
import type { Fault } from "../../inference/reasoner/reasoner-error.ts";
import type { Solver } from "../../inference/reasoner/reasoner.ts";

/** A value as JSON. The API Worker stores and passes on the large ones without ever parsing them. */
export type Json<Value> = string & { of?: Value };

export interface Submission {
  item: number;
  /** With its traces, supplied or bought. */
  content: Item;
  mayBuy: boolean;
}

export interface Reading extends Verdict {
  traces: number;
  picture: boolean;
  consensus?: SolverConsensus;
  /** Who should write the next trace, if one is worth its tokens. */
  solver?: Solver;
}

export interface Order {
  question: Question;
  solver: Solver;
  maxTokens: number;
}

export type Purchase = { tokens: number } & (
  { trace: Trace } | { fault: Fault; detail: string; retryAfterMs?: number }
);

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
      results: ({ reading: Reading; record: Json<ItemRecord> } | { detail: string })[];
    },
  ];
  predict: [request: { item: number; record: Json<ItemRecord> }[], reply: Verdict[]];
  explain: [request: { item: number; content: Item; prior: Belief }, reply: Explanation];
  solve: [request: Order, reply: Purchase];
}

export type Sample = [Omit<Predictors, "learned">, ...Lesson[]];

export type TrainingReport = Pick<PredictorView, "kind" | "validated" | "held_out"> & {
  training: Omit<TrainingView, "finished_at">;
  priorVariance: number | null;
};
