import type { PredictorView } from "../../coldstart/views/predictor.ts";
import type { CallResult } from "../bank/cold-start/calls.ts";
import type { TrainingReport } from "../inference/protocol.ts";
import type { ScorerStore } from "./store.ts";

/** The mean of p(1 − p), where abilities and difficulties are both N(0, 1). */
const RESPONSE_PRECISION = 0.18;

/** A prior is worth the responses that would add as much precision to the bank's own prior. */
export function predictorView(
  store: ScorerStore,
  { skill, bank }: CallResult<"trackRecord">,
  training: boolean,
): PredictorView {
  const report = JSON.parse(store.text("report")) as (TrainingReport & { finishedAt: string }) | null;
  const uploaded = store.has("uploaded");
  const refreshing = typeof store.facts.get("refreshFrom") === "number";
  const variance = report?.priorVariance;
  return {
    kind: report ? report.kind : uploaded ? "uploaded" : "starter",
    validated: report?.validated ?? false,
    uploaded,
    state: training ? "training" : refreshing ? "refreshing" : "idle",
    training: report && { ...report.training, finished_at: report.finishedAt },
    worth_responses: variance ? Math.max(0, 1 / variance - 1 / bank.sd ** 2) / RESPONSE_PRECISION : null,
    held_out: report?.held_out ?? null,
    before_responses: skill,
  };
}
