/** The training Worker. Retraining needs an isolate to itself, as the inference Worker's is filled by MiniLM. */
import { WorkerEntrypoint } from "cloudflare:workers";
import type { ItemRecord, Predictors } from "../../coldstart/priors/predictors.ts";
import { priorVariance, retrain, type Lesson } from "../../coldstart/priors/retrain.ts";
import { door } from "../inference/door.ts";
import type { LessonLine, TrainingReport } from "../inference/protocol.ts";

function parseSample(text: string): Predictors & { lessons: Lesson[] } {
  const [first, ...lines] = text.split("\n");
  const lessons = lines.map((line) => {
    const lesson = JSON.parse(line) as LessonLine;
    return { ...lesson, record: JSON.parse(lesson.record) as ItemRecord };
  });
  return { ...(JSON.parse(first) as Predictors), lessons };
}

/** Replies with two lines: a `TrainingReport`, and what was `Learned`. */
async function answer(request: Request): Promise<Response> {
  const { lessons, uploaded, bank } = parseSample(await request.text());
  const retraining = retrain(lessons, uploaded, bank);
  const report: TrainingReport = { ...retraining.report, priorVariance: priorVariance(retraining) };
  return new Response(`${JSON.stringify(report)}\n${JSON.stringify(retraining.learned)}`);
}

export class Training extends WorkerEntrypoint {
  override fetch(request: Request): Promise<Response> {
    return answer(request);
  }
}

export default door(answer);
