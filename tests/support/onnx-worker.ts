import labellerFile from "../../models/labeller.onnx";
import { labelTrace } from "../../src/coldstart/episodes/label-trace.ts";
import { ort, wasmMemoryBytes } from "../../src/functions/inference/onnx-runtime.ts";
import { createEmbedder } from "../../src/inference/embedder.ts";
import { createLabeller } from "../../src/inference/labeller.ts";
import { configuredReasoner } from "../../src/inference/reasoner/configuration.ts";
import { Reasoner } from "../../src/inference/reasoner/reasoner.ts";

let labeller: ReturnType<typeof createLabeller> | undefined;
let embedder: Awaited<ReturnType<typeof createEmbedder>>;

const routes: Record<string, (request: Request) => Promise<unknown>> = {
  async "/label"(request) {
    const { item, trace } = await request.json();
    return labelTrace(await (labeller ??= createLabeller(ort, new Uint8Array(labellerFile))), item, trace);
  },
  async "/solve"(request) {
    const { item, variables } = await request.json();
    const { endpoint, models } = configuredReasoner(variables)!;
    return new Reasoner({ endpoint, timeoutMs: 500 }).solve(item, { model: models[0], profile: "direct" });
  },
  async "/load"(request) {
    const form = await request.formData();
    const model = new Uint8Array(await (form.get("model") as Blob).arrayBuffer());
    embedder = await createEmbedder(ort, model, JSON.parse(await (form.get("tokenizer") as Blob).text()));
  },
  "/embed": async (request) => [...(await embedder.embed(await request.text()))],
};

/** Runs the cold-start parts inside workerd, for the tests. */
export default {
  async fetch(request: Request) {
    const result = await routes[new URL(request.url).pathname](request);
    return Response.json({ result, mebibytes: wasmMemoryBytes() / 2 ** 20 });
  },
};
