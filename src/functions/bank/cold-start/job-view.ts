import type { ItemDescription } from "../../../calibration/bank-model.ts";
import { HELP } from "../../../coldstart/priors/help.ts";
import type { ItemView } from "../../../api/items.ts";
import type { ItemScoring } from "../../../coldstart/views/scoring.ts";
import type { Job } from "./jobs.ts";
import { isMeasured } from "./measured.ts";

const SKIPPED: ItemScoring = {
  state: "skipped",
  tokens: 0,
  traces: 0,
  from: [],
  help: ["There is nothing to score. Give the item a stem, traces or a label."],
};

export function scoringView(job: Job | undefined): ItemScoring {
  if (!job) return SKIPPED;
  const { state, tokens, traces = 0, from = [], detail, help = [], scoredAt } = job;
  // While a trace is on its way, or could not be had, asking for one is no help.
  const useful = job.solver ? help.filter((code) => code !== "no_traces") : help;
  return { state, tokens, traces, from, detail, help: useful.map((code) => HELP[code]), scored_at: scoredAt };
}

/** The flags that come from reading an item. Learners who have measured it overrule the solvers. */
export function contentFlags(job: Job | undefined, known: ItemDescription): ItemView["flags"] {
  const flags: ItemView["flags"] = [];
  const doubted = known.flags.some(({ kind }) => kind === "low_discrimination");
  if (job?.consensus && (doubted || !isMeasured(known))) {
    const { option, votes, solvers } = job.consensus;
    flags.push({
      kind: "mis_keyed",
      detail: `${votes} of ${solvers} solvers chose another option. Check the key.`,
      option,
    });
  }
  if (job?.picture) {
    const detail = "The item refers to a picture, which the predictor cannot see. Describe it in the text.";
    flags.push({ kind: "picture", detail });
  }
  return flags;
}
