import { randomNormal } from "d3-random";
import type { Belief } from "../../calibration/belief.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import { abilityOn, MEMORY_WIDTH, overallAbility, predict } from "../../calibration/learner.ts";
import { clamp } from "../../calibration/maths/clamp.ts";
import { logit } from "../../calibration/maths/logistic.ts";
import type { Random } from "../../calibration/random.ts";
import { isNew, KNOWN_ABILITY_SD, NEW_ITEM_SD, varianceGain } from "../new-items.ts";
import type { Scope } from "../pool.ts";
import type { Choice, SelectionContext } from "../selection.ts";
import type { Allowed, Layout, Shelf } from "../shelf.ts";

export const K = { draw: 0.3, gain: 30, spread: 0.8, draws: 14, risk: 1.5, pow: 2, rel: 0 };

/** Rows hold items by the sd of their difficulty, widest first. The first NEW_ROWS hold the new ones. */
const ROWS = 14;
const NEW_ROWS = 5;
const ROW_RATIO = 1.25;
/** A shortlist takes this many items from a row for each one that it would take from the next, at equal counts. */
const ROW_WEIGHTS = Array.from({ length: ROWS }, (_, row) => ROW_RATIO ** (-2 * row));
const NEW_DRAWS = 3;
const ENOUGH = 40;
/** An item further than this from the target, in logits of success, is served only if nothing else is left. */
const BAND = 2.5;
const UNSEEN = new Float64Array(MEMORY_WIDTH);

export const targetLayout: Layout = {
  rows: ROWS,
  scanUpTo: 32,
  row(table, item) {
    const steps = Math.log(NEW_ITEM_SD / table.difficultySd(item)) / Math.log(ROW_RATIO);
    return clamp(NEW_ROWS + Math.floor(steps), 0, ROWS - 1) | 0;
  },
  position: (table, item) => table.difficulty(item),
};

interface Option {
  item: number;
  p: number;
  worth: number;
}

/**
 * Picks an item for practice. Thompson draws of ability and difficulty give each shortlisted item a worth: its nearness
 * to the target, plus what its answer would teach the bank. The pick is then made between an easier and a harder item,
 * with the odds that put the expected success exactly on target.
 */
export function pickForTarget(
  context: SelectionContext,
  scopes: readonly Scope[],
  allowed: Allowed,
): Choice | undefined {
  const { pool, settings, values, learner, memoryOf, request, random, now } = context;
  const { table } = pool;
  const normal = randomNormal.source(random)();
  const ability = overallAbility(learner, values);
  const newShare = ability.sd <= KNOWN_ABILITY_SD ? settings.max_new_share : 0;
  const found: number[] = [];
  for (const { items, shelf } of scopes) {
    if (shelf) shortlist(context, shelf, ability, newShare, allowed, normal, found);
    else for (const item of items) if (allowed(item)) found.push(item);
    if (found.length >= ENOUGH) break;
  }
  if (found.length === 0) return undefined;

  const aim = logit(settings.target_success);
  const abilityDraw = ability.sd * normal();
  const options = found.map((item): Option => {
    const p = clamp(predict(learner, memoryOf(item), item, table, values, now), 1e-9, 1 - 1e-9);
    const sd = table.difficultySd(item);
    const miss = logit(p) - aim + K.draw * (abilityDraw - (sd > 0 ? sd * normal() : 0));
    const gain = varianceGain(table, item, p, ability.sd ** 2);
    return { item, p, worth: K.gain * Math.sqrt(gain) - miss * miss + 1e-9 * random() };
  });
  if (request.risk) favourRisk(options, table, request.risk);
  const { item } = mixToTarget(options, settings.target_success, random);
  return { item, explore: isNew(table, item) };
}

/** Draws items around the difficulty that the learner would solve at the target rate, less known ones more often. */
function shortlist(
  { pool: { table }, settings, values, learner, random, now }: SelectionContext,
  shelf: Shelf,
  ability: Belief,
  newShare: number,
  allowed: Allowed,
  normal: () => number,
  found: number[],
): void {
  const weights = ROW_WEIGHTS.map((weight, row) => weight * shelf.counts[row]);
  let fresh = 0;
  let all = 0;
  for (let row = 0; row < ROWS; row++) {
    all += shelf.counts[row];
    if (row < NEW_ROWS) fresh += shelf.counts[row];
  }
  const exploring = fresh > 0 && random() < Math.max(newShare, (3 * fresh) / all);
  let centre = ability.mean - logit(settings.target_success);
  for (let draws = 0; draws < K.draws;) {
    let row = exploring && draws < NEW_DRAWS ? drawRow(weights, 0, NEW_ROWS, random) : -1;
    if (row < 0) row = drawRow(weights, exploring ? 0 : NEW_ROWS, ROWS, random);
    if (row < 0 && draws === 0) row = drawRow(weights, 0, NEW_ROWS, random);
    if (row < 0) return;
    if (shelf.nearest(row, centre + K.spread * normal(), 1, allowed, random, found) === 0) weights[row] = 0;
    else if (++draws <= 2) {
      // Topics, practice, slopes and guessing all move the right difficulty. The first finds show by how much.
      const item = found[found.length - 1];
      const c = table.guessing(item);
      const gap = logit(Math.max(0.05, (settings.target_success - c) / (1 - c))) / table.discrimination(item);
      centre += (abilityOn(learner, UNSEEN, item, table, values, now).mean - clamp(gap, -4, 4) - centre) / draws;
    }
  }
}

/** A row from `from` up to `to`, in proportion to its weight, or −1 if they have none. */
function drawRow(weights: readonly number[], from: number, to: number, random: Random): number {
  let total = 0;
  for (let row = from; row < to; row++) total += weights[row];
  if (total === 0) return -1;
  let left = total * random();
  let row = from;
  while (row < to - 1 && (left -= weights[row]) >= 0) row++;
  return row;
}

/** Adds worth by the rank of each item's sd of efficiency. An item with too few timed answers counts as middling. */
function favourRisk(options: Option[], table: ItemTable, risk: "low" | "high"): void {
  const ranked = options
    .filter(({ item }) => table.efficiencySd(item) > 0)
    .sort((one, other) => table.efficiencySd(one.item) - table.efficiencySd(other.item) || one.worth - other.worth);
  const weight = risk === "high" ? K.risk : -K.risk;
  ranked.forEach((option, rank) => (option.worth += weight * ((2 * rank + 1) / ranked.length - 1)));
}

/** Of all pairs that straddle the target, finds the one whose mixture is worth most, and draws from it. */
function mixToTarget(options: readonly Option[], target: number, random: Random): Option {
  const best = options.reduce((one, other) => (other.worth > one.worth ? other : one));
  const odds = target / (1 - target);
  const [lowest, highest] = [odds / (odds + Math.exp(BAND)), odds / (odds + Math.exp(-BAND))];
  const near = options.filter(({ p }) => p >= lowest && p <= highest);
  const share = (one: Option, other: Option): number => (target - other.p) / (one.p - other.p);
  const partnerOf = (option: Option): Option | undefined => {
    let partner: Option | undefined;
    let most = -Infinity;
    for (const other of near) {
      if (other.p < target === option.p < target) continue;
      const worth = other.worth + share(option, other) * (option.worth - other.worth);
      if (worth > most) [partner, most] = [other, worth];
    }
    return partner;
  };
  // Taking each one's best partner in turn climbs to the upper hull of (p, worth).
  let one = near.includes(best) || near.length === 0 ? best : near[0];
  let other = partnerOf(one);
  if (other === undefined) return near.reduce((a, b) => (b.worth > a.worth ? b : a), one);
  for (let round = 0; round < 4; round++) {
    const next: Option = partnerOf(other)!;
    if (next === one) break;
    [one, other] = [other, next];
  }
  return random() < share(one, other) ? one : other;
}
