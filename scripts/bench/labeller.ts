/**
 * Sentences labelled a second on one core, beside a RoBERTa-base forward pass, which is the Epi2Diff paper's labeller:
 * npx tsx scripts/bench/labeller.ts DATA
 * The first run installs PyTorch from conda-forge and RoBERTa from Hugging Face under .cache/.
 */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { loadLabeller } from "../../src/cli/load-models.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { table } from "../../src/cli/table.ts";
import { labelTrace, traceSentences } from "../../src/coldstart/episodes/label-trace.ts";
import { parseTrace } from "../../src/coldstart/traces/parse-trace.ts";
import type { Item, Trace } from "../../src/records/item.ts";
import { readJsonLines } from "../labeller/corpus.ts";
import { cpuTime } from "./support/cpu-time.ts";

const PEER_SENTENCES = 128;

/** On one thread, in batches of similar length, which is its quickest way. Splitting is not charged to it. */
const PEER = `
import json, sys, time, torch, transformers
torch.set_num_threads(1)
tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
model = transformers.AutoModelForSequenceClassification.from_pretrained("FacebookAI/roberta-base", num_labels=8).eval()
texts = sorted(json.load(sys.stdin), key=lambda text: len(tokenizer.encode(text)))
def label(batch): model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt")).logits.argmax(1)
with torch.inference_mode():
    label(texts[:8])
    start = time.process_time()
    for at in range(0, len(texts), 8): label(texts[at:at + 8])
print(len(texts) / (time.process_time() - start))
`;

function robertaRate(sentences: string[]): number {
  const prefix = packagePath(".cache/roberta");
  const python = `${prefix}/bin/python`;
  if (!existsSync(python))
    execFileSync("micromamba", ["create", "-yq", "-p", prefix, "-c", "conda-forge", "pytorch-cpu", "transformers"]);
  const env = { ...process.env, HF_HOME: `${prefix}/models`, OMP_NUM_THREADS: "1", TRANSFORMERS_VERBOSITY: "error" };
  return Number(execFileSync(python, ["-c", PEER], { input: JSON.stringify(sentences), env, stdio: "pipe" }));
}

const [data] = process.argv.slice(2);
if (!data) throw new Error("Give the data folder.");
const labeller = await loadLabeller();
type Case = [Item, Trace];

function casesOf(file: string): Case[] {
  const items = readJsonLines<Item>(`${data}/items/${file}.jsonl.gz`);
  return items.flatMap((item) => (item.traces ?? []).map((trace): Case => [item, trace]));
}

/** From raw text to episodes, by the CPU time of all the process's threads. */
async function measure(cases: Case[]): Promise<[number, number]> {
  const before = cpuTime();
  let sentences = 0;
  for (const [item, trace] of cases) sentences += (await labelTrace(labeller, item, trace)).sentences.length;
  return [sentences, sentences / ((cpuTime() - before) / 1e6)];
}

const [maths, reading] = ["sat-math", "sat-reading"].map(casesOf);
const joined = (traces: number): Case[] => {
  const text = maths.slice(0, traces).map(([, trace]) => trace.text);
  return Array.from({ length: 20 }, () => [maths[0][0], { text: text.join("\n\n") }]);
};
// The runtime compiles in the background at first, which would be charged to whatever is measured then.
await measure([...casesOf("math500"), ...maths]);
const rows: [string, number, number][] = [];
for (const [name, cases] of Object.entries({
  "sat-math, a tenth": maths.filter((_, index) => index % 10 === 0),
  "sat-math": maths,
  "sat-reading": reading,
  "20 traces joined into one": joined(20),
  "200 traces joined into one": joined(200),
}))
  rows.push([name, ...(await measure(cases))]);

const texts = maths.flatMap(([, trace]) => traceSentences(parseTrace(trace)).map(({ text }) => text));
const sample = texts.filter((_, index) => index % Math.ceil(texts.length / PEER_SENTENCES) === 0);
const peer = robertaRate(sample);
rows.push(["RoBERTa-base in PyTorch, sat-math sample", sample.length, peer]);
console.log(
  table(
    ["input", "sentences", "sentences/s", "× RoBERTa"],
    rows.map(([name, sentences, rate]) => [name, sentences, Math.round(rate), Math.round(rate / peer)]),
  ),
);
