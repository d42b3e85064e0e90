/** Retrains models/labeller.onnx: npx tsx scripts/labeller/train.ts DATA */
import { writeFileSync } from "node:fs";
import { packagePath } from "../../src/cli/package-path.ts";
import { trainingTraces } from "./corpus.ts";
import { fit } from "./fit.ts";

const [data] = process.argv.slice(2);
if (!data) throw new Error("Give the data folder.");
const traces = trainingTraces(data);
const bytes = fit(traces);
writeFileSync(packagePath("models/labeller.onnx"), bytes);
console.log(`Fitted to ${traces.flatMap((trace) => trace.sentences).length} sentences: ${bytes.length} bytes.`);
