import type { BankModel } from "../../calibration/bank-model.ts";
import { levelOf } from "../../calibration/level.ts";
import type { Job } from "../../coldstart/scoring/job.ts";
import type { ItemView } from "../../api/items.ts";
import type { AnswerKey } from "../../records/grading.ts";
import { contentFlags, ratingsOf, scoringView } from "./cold-start/job-view.ts";
import type { StoredItem } from "./item-store.ts";

/** An item as the API shows it. */
export function itemView(
  { item, listing, content }: StoredItem,
  key: AnswerKey,
  model: BankModel,
  job?: Job,
): ItemView {
  const known = model.describe(item);
  const source = listing.parameters ? "parameters" : listing.prediction ? "predictor" : "default";
  const flags: ItemView["flags"] = known.flags.map(({ kind, detail, option }) => ({
    kind,
    detail,
    option: key.options.find(({ slot }) => slot === option)?.key,
  }));
  if (listing.keyFault === "stray")
    flags.unshift({
      kind: "mis_keyed",
      detail: "The key is none of the item's options, so every choice is marked wrong.",
    });
  flags.push(...contentFlags(job, known).filter(({ kind }) => !flags.some((flag) => flag.kind === kind)));
  return {
    ...content,
    ratings: ratingsOf(content, job),
    submitted: listing.submitted,
    difficulty: known.difficulty,
    discrimination: known.discrimination,
    guessing: known.guessing,
    responses: known.responses,
    level: source === "default" && known.responses === 0 ? null : levelOf(known.difficulty.mean),
    time_ms: known.timeMs,
    apme: known.apme,
    prior: { ...known.prior, source, validated: source === "predictor" && job?.validated === true },
    scoring: scoringView(job),
    choices: key.options.flatMap(({ key, slot }) => {
      const chosen = known.options[slot];
      return chosen ? { key, count: chosen.count, mean_ability: chosen.meanAbility } : [];
    }),
    flags: flags.filter(({ kind }) => !listing.dismissed?.some((dismissed) => dismissed === kind)),
  };
}
