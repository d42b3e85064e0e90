/**
 * The episode labeller's quality: npx tsx scripts/evaluate/labeller.ts DATA [--gold]
 * By default, five-fold cross-validation by problem on the training sets: make every choice on this.
 * With --gold, the shipped model on the sentences that people verified: that is for reporting only.
 */
import { parseArgs } from "node:util";
import { loadLabeller, loadOrt } from "../../src/cli/load-models.ts";
import { table } from "../../src/cli/table.ts";
import { EPISODES } from "../../src/coldstart/episodes/episode.ts";
import { createLabeller } from "../../src/inference/labeller.ts";
import { agreement, verdicts, type Verdict } from "../labeller/agreement.ts";
import { thinkArm, trainingTraces, type CorpusTrace } from "../labeller/corpus.ts";
import { fit } from "../labeller/fit.ts";

const FOLDS = 5;

/** ThinkARM's five problems come first, so each fold leaves out one of them. */
async function crossValidated(traces: CorpusTrace[]): Promise<Verdict[]> {
  const problems = [...new Set(traces.map(({ item }) => item))];
  const all: Verdict[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const heldOut = ({ item }: CorpusTrace): boolean => problems.indexOf(item) % FOLDS === fold;
    const labeller = await createLabeller(await loadOrt(), fit(traces.filter((trace) => !heldOut(trace))));
    all.push(...(await verdicts(labeller, traces.filter(heldOut))));
  }
  return all;
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { gold: { type: "boolean" } } });
const [data] = positionals;
if (!data) throw new Error("Give the data folder.");
const all = values.gold
  ? await verdicts(await loadLabeller(), thinkArm(data, "gold"))
  : await crossValidated(trainingTraces(data));
const rows = [...new Set(all.map(({ source }) => source))].map((source) => {
  const own = all.filter((verdict) => verdict.source === source);
  const { accuracy, macroF1, f1 } = agreement(own);
  const commonest = Math.max(...EPISODES.map((episode) => own.filter(({ wanted }) => wanted === episode).length));
  return [source, own.length, commonest / own.length, accuracy, macroF1, ...f1];
});
console.log(table(["set", "sentences", "commonest", "accuracy", "macro-F1", ...EPISODES], rows));
