/** The training Worker. Retraining needs an isolate to itself, as the inference Worker's is filled by MiniLM. */
import { WorkerEntrypoint } from "cloudflare:workers";
import { predictorSchema } from "../../coldstart/predictors/model.ts";
import { priorVariance, retrain } from "../../coldstart/priors/retrain.ts";
import { requireSecret } from "../inference/env.ts";
import type { Sample, TrainingReport } from "../inference/protocol.ts";

/** Replies with two lines: a `TrainingReport`, and what was `Learned`. */
async function answer(request: Request): Promise<Response> {
  const [{ uploaded, bank }, ...items] = await request.json<Sample>();
  const retraining = retrain(items, uploaded && predictorSchema.parse(uploaded), bank);
  const report: TrainingReport = { ...retraining.report, priorVariance: priorVariance(retraining) };
  return new Response(`${JSON.stringify(report)}\n${JSON.stringify(retraining.learned)}`);
}

export class Training extends WorkerEntrypoint {
  override fetch(request: Request): Promise<Response> {
    return answer(request);
  }
}

export default requireSecret(answer);
