import { randomNormal } from "d3-random";
import type { Hyperparameters } from "../../calibration/hyperparameters.ts";
import type { Belief } from "../../maths/gaussian.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import { learnerResponses, overallAbility, predict } from "../../calibration/learner.ts";
import { clamp } from "../../maths/clamp.ts";
import { logistic, logit } from "../../maths/logistic.ts";
import { mean } from "../../maths/statistics.ts";
import { isNew, varianceGain } from "../new-items.ts";
import type { Scope } from "../pool.ts";
import type { Choice, SelectionContext } from "../selection.ts";
import type { Allowed } from "../item-index.ts";
import { mixToTarget, type Option } from "./mixture.ts";
import { shortlist } from "./shortlist.ts";
import {
  ANCHOR_SD,
  GAIN_WEIGHT,
  LINKING_SHARE,
  MOST_TARGET_SHIFT,
  PLACEMENT_ANSWERS,
  PLACEMENT_SLACK,
  PRACTICE_DRAW_WIDTH,
  REPEAT_COST,
  RISK_WEIGHT,
  SHORTLIST,
  SHRINKAGE_UNDONE,
  SLACK,
  STEPS_WEIGHED,
  TOPICS_AT_ONCE,
} from "../tuning.ts";

interface ItemOption extends Option {
  item: number;
  gain: number;
}

/**
 * Picks an item for practice. Thompson draws of ability and difficulty give each shortlisted item a utility: its nearness
 * to the target, plus what its answer would teach the bank. The pick is then made between an easier and a harder item,
 * with the odds that put the expected success on target.
 */
export function pickForTarget(
  context: SelectionContext,
  scopes: readonly Scope[],
  allowed: Allowed,
): Choice | undefined {
  const { pool, settings, values, learner, memoryOf, recent, request, random, now } = context;
  const { table } = pool;
  const normal = randomNormal.source(random)();
  const linking = random() < LINKING_SHARE;
  let found: number[] = [];
  const share = SHORTLIST / Math.min(scopes.length, TOPICS_AT_ONCE);
  for (const { items, index } of scopes) {
    if (index) shortlist(context, index, share, linking, allowed, normal, found);
    else for (const item of items) if (allowed(item)) found.push(item);
    if (found.length >= SHORTLIST) break;
  }
  if (found.length === 0) return undefined;
  const anchors = linking ? found.filter((item) => table.difficultySd(item) <= ANCHOR_SD) : [];
  if (anchors.length > 0) found = anchors;

  const ability = overallAbility(learner, values);
  const target = unshrunkTarget(settings.target_success, ability, values);
  const aim = logit(target) + PRACTICE_DRAW_WIDTH * ability.sd * normal();
  const chanceOn = (item: number): number => predict(learner, memoryOf(item), item, table, values, now);
  let topGain = 1e-12;
  const options = found.map((item): ItemOption => {
    const steps = pool.sets.of(item)?.slice(0, STEPS_WEIGHED);
    const p = clamp(steps ? mean(steps.map(chanceOn)) : chanceOn(item), 1e-9, 1 - 1e-9);
    const sd = table.difficultySd(item);
    const miss = logit(p) - aim + (sd > 0 ? PRACTICE_DRAW_WIDTH * sd * normal() : 0);
    const gain = anchors.length > 0 ? 0 : varianceGain(table, item, p, ability.sd ** 2);
    topGain = Math.max(topGain, gain);
    // The last term breaks ties between identical items.
    return { item, p, gain, utility: -miss * miss - (recent.includes(item) ? REPEAT_COST : 0) + 1e-9 * random() };
  });
  // Gains fall as 1/n². Divided by the root of the largest, they fade more slowly, so a well measured bank still evens out its errors.
  for (const option of options) option.utility += (GAIN_WEIGHT * option.gain) / Math.sqrt(topGain);
  if (request.risk) favourRisk(options, table, request.risk);
  const placing = learnerResponses(learner) < PLACEMENT_ANSWERS && found.some((item) => isNew(table, item));
  const { item } = mixToTarget(options, target, placing ? PLACEMENT_SLACK : SLACK, random);
  const shortfall = target - Math.max(...options.map(({ p }) => p));
  return { item, explore: isNew(table, item), shortfall };
}

/**
 * A belief is shrunk toward the average newcomer's, by the share of its variance that is left. Aiming by it alone
 * would keep weak learners below the target and strong ones above, so the aim undoes most of that shrinkage.
 */
function unshrunkTarget(
  target: number,
  ability: Belief,
  { learnerMean, learnerSd, origin, unit }: Hyperparameters,
): number {
  const left = Math.min(0.3, ((ability.sd * unit) / learnerSd) ** 2);
  const shrinkage = ((ability.mean - (learnerMean - origin) / unit) * left) / (1 - left);
  return logistic(logit(target) - clamp(SHRINKAGE_UNDONE * shrinkage, -MOST_TARGET_SHIFT, MOST_TARGET_SHIFT));
}

/** Adds utility by the rank of each item's sd of efficiency. An item with too few timed answers counts as middling. */
function favourRisk(options: readonly ItemOption[], table: ItemTable, risk: "low" | "high"): void {
  const ranked = options
    .filter(({ item }) => table.efficiencySd(item) > 0)
    .sort((one, other) => table.efficiencySd(one.item) - table.efficiencySd(other.item));
  const weight = risk === "high" ? RISK_WEIGHT : -RISK_WEIGHT;
  ranked.forEach((option, rank) => (option.utility += weight * ((2 * rank + 1) / ranked.length - 1)));
}
