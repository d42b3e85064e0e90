/** The inference Worker: the reasoning client, the ONNX models and the predictors, apart from the API's thread. */
import { WorkerEntrypoint } from "cloudflare:workers";
import { explainPrior } from "../../coldstart/priors/explain.ts";
import { withDefaults, type ItemRecord, type Predictors } from "../../coldstart/priors/predictors.ts";
import { Cache, jsonBytes } from "../cache.ts";
import { ask, reasonerOf } from "./ask.ts";
import { requireSecret, type InferenceEnv } from "./env.ts";
import { loadModels } from "./models.ts";
import { wasmMemoryBytes } from "./onnx-runtime.ts";
import { SEND_MODELS, type Envelope, type InferenceCalls } from "./protocol.ts";
import { describeItem, assess, estimatePrior } from "./read.ts";

type Handler<Call extends [unknown, unknown]> = (
  request: Call[0],
  env: InferenceEnv,
  predictors: Predictors,
) => Call[1] | Promise<Call[1]>;

const HANDLERS: { [Name in keyof InferenceCalls]: Handler<InferenceCalls[Name]> } = {
  async status(_, env) {
    reasonerOf(env);
    await loadModels(env);
    return { wasmBytes: wasmMemoryBytes() };
  },
  async read(submissions, env, predictors) {
    const reasoner = reasonerOf(env);
    const models = await loadModels(env);
    const results: InferenceCalls["read"][1]["results"] = [];
    for (const submission of submissions) {
      try {
        const { record } = await describeItem(models, submission.content);
        results.push({ assessment: assess(predictors, submission, record, reasoner), record: JSON.stringify(record) });
      } catch (error) {
        console.error(error);
        results.push({ detail: `The inference Worker could not read the item (${String(error)})` });
      }
    }
    return { inference: { models: reasoner?.models ?? [], embeddings: models.embedder !== undefined }, results };
  },
  predict: (records, _, predictors) =>
    records.map(({ item, record }) => estimatePrior(predictors, JSON.parse(record) as ItemRecord, item)),
  async explain({ item, content, prior }, env, predictors) {
    const { record, traces } = await describeItem(await loadModels(env), content);
    return explainPrior(predictors, { item, id: content.id, prior }, record, traces);
  },
  ask: (request, env) => ask(env, request),
};

/** The latest banks' models, by stamp. Unpacked, one takes twice its JSON. MiniLM leaves caches only their least budget. */
const held = new Cache<string, Envelope["models"]>((models) => 2 * jsonBytes(models));
Cache.leaveRoomFor(Infinity);

async function answer(http: Request, env: InferenceEnv): Promise<Response> {
  try {
    const handler = HANDLERS[new URL(http.url).pathname.slice(1) as keyof InferenceCalls];
    const { request, bank, stamp, models: sent } = await http.json<Envelope>();
    Cache.makeRoom();
    if (stamp && sent) held.set(stamp, withDefaults(sent));
    const models = stamp ? held.get(stamp) : { uploaded: null, learned: null };
    if (!models) return new Response(null, { status: SEND_MODELS });
    return Response.json(await handler(request as never, env, { ...models, bank: bank! }));
  } catch (error) {
    console.error(error);
    return new Response(String(error), { status: 500 });
  }
}

export class Inference extends WorkerEntrypoint<InferenceEnv> {
  override fetch(request: Request): Promise<Response> {
    return answer(request, this.env);
  }
}

export default requireSecret(answer);
