import list from "../../../models/common-words.json" with { type: "json" };
import type { TokenCounts } from "./surface.ts";

export const VOCABULARY_WIDTH = 4;

/** Ranks start here, so that the very commonest words differ little. An unlisted word takes the last rank. */
const [FIRST_RANK, UNCOMMON_RANK, UNLISTED_RANK] = [2000, 8000, 40_000];

let ranks: Map<string, number> | undefined;

/** How rare a text's lower-case English words are: their mean and highest log rank, and the shares uncommon and unlisted. */
export function vocabularyFeatures(tokens: TokenCounts): number[] {
  ranks ??= new Map(list.words.split(" ").map((word, at) => [word, FIRST_RANK + at]));
  let [count, sum, highest, uncommon, unlisted] = [0, 0, 0, 0, 0];
  for (const token of tokens.keys()) {
    if (!/^[a-z]{3,}$/.test(token)) continue;
    const rank = ranks.get(token) ?? UNLISTED_RANK;
    const rarity = Math.log(rank / FIRST_RANK);
    count++;
    sum += rarity;
    highest = Math.max(highest, rarity);
    if (rank > UNCOMMON_RANK) uncommon++;
    if (rank === UNLISTED_RANK) unlisted++;
  }
  return [highest, ...[sum, uncommon, unlisted].map((total) => total / Math.max(1, count))];
}
