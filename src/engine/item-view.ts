import type { ItemView } from "../api/items.ts";
import type { ItemDescription } from "../calibration/bank-model.ts";
import { levelOf } from "../calibration/level.ts";
import type { AnswerKey } from "../records/grading.ts";
import type { StoredItem } from "./listing.ts";

/** What a host has made of an item's content. */
export interface ContentFindings extends Pick<ItemView, "ratings" | "scoring" | "flags"> {
  /** Whether its predictor was tested on the bank's own items. */
  validated: boolean;
}

/** An item as the API shows it. */
export function itemView(
  { listing, content }: StoredItem,
  key: AnswerKey,
  known: ItemDescription,
  findings: ContentFindings,
): ItemView {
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
  flags.push(...findings.flags.filter(({ kind }) => !flags.some((flag) => flag.kind === kind)));
  return {
    ...content,
    ratings: findings.ratings,
    submitted: listing.submitted,
    difficulty: known.difficulty,
    discrimination: known.discrimination,
    guessing: known.guessing,
    responses: known.responses,
    level: source === "default" && known.responses === 0 ? null : levelOf(known.difficulty.mean),
    time_ms: known.timeMs,
    apme: known.apme,
    prior: { ...known.prior, source, validated: source === "predictor" && findings.validated },
    scoring: findings.scoring,
    choices: key.options.flatMap(({ key, slot }) => {
      const chosen = known.options[slot];
      return chosen ? { key, count: chosen.count, mean_ability: chosen.meanAbility } : [];
    }),
    flags: flags.filter(({ kind }) => !listing.dismissed?.some((dismissed) => dismissed === kind)),
  };
}
