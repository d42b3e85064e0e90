import type { ItemView } from "../../../api/items.ts";
import type { ItemScoring } from "../../../api/scoring.ts";
import type { ItemDescription } from "../../../calibration/bank-model.ts";
import { HELP } from "../../../coldstart/predictors/warnings.ts";
import type { Job } from "../../../coldstart/scoring/job.ts";
import type { Item } from "../../../records/item.ts";
import { LIMITS } from "../../../records/limits.ts";

/** The error, in logits, at which learners have measured an item. It takes about 60 responses. */
const MEASURED_SD = 0.3;

/** An easy or flat item may never reach that, so this many responses that have settled its success rate do as well. */
const MEASURED_RESPONSES = 150;

export function isMeasured({ evidence, measured, responses }: ItemDescription): boolean {
  return (evidence !== null && evidence.sd <= MEASURED_SD) || (measured && responses >= MEASURED_RESPONSES);
}

const SKIPPED: ItemScoring = {
  state: "skipped",
  tokens: 0,
  traces: 0,
  from: [],
  help: ["There is nothing to score. Give the item a stem, traces, ratings or a label."],
};

export function scoringView(job: Job | undefined): ItemScoring {
  if (!job) return SKIPPED;
  const { state, tokens, traces = 0, from = [], detail, help = [], scoredAt } = job;
  // While a trace is on its way, or could not be had, asking for one is no help.
  const useful = job.solver ? help.filter((code) => code !== "no_traces") : help;
  return { state, tokens, traces, from, detail, help: useful.map((code) => HELP[code]), scored_at: scoredAt };
}

/** Those that were supplied, and those that the reasoner gave as other raters. */
export function ratingsOf({ ratings }: Item, job: Job | undefined): Item["ratings"] {
  const generated = job?.ratings?.filter(({ by }) => !ratings?.some((supplied) => supplied.by === by)) ?? [];
  return generated.length > 0 ? [...(ratings ?? []), ...generated].slice(0, LIMITS.ratings) : ratings;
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
