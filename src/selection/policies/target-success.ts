import { randomNormal } from "d3-random";
import type { Belief } from "../../calibration/belief.ts";
import type { ItemTable } from "../../calibration/item-table.ts";
import { abilityOn, learnerResponses, MEMORY_WIDTH, overallAbility, predict } from "../../calibration/learner.ts";
import { clamp } from "../../calibration/maths/clamp.ts";
import { logit } from "../../calibration/maths/logistic.ts";
import type { Random } from "../../calibration/random.ts";
import { isNew, KNOWN_ABILITY_SD, NEW_ITEM_SD, varianceGain } from "../new-items.ts";
import type { Scope } from "../pool.ts";
import type { Choice, SelectionContext } from "../selection.ts";
import type { Allowed, Layout, Shelf } from "../shelf.ts";

export const K = {
  draw: 0.3,
  gain: 100,
  spread: 1.5,
  draws: 12,
  risk: 1.5,
  pow: 2,
  down: 0.8,
  scan: 32,
  rw: 2,
  early: 0.2,
  slack: 0.01,
  price: 80,
  band: 2.5,
};

/** Rows hold items by the sd of their difficulty, widest first. The first NEW_ROWS hold the new ones. */
const ROWS = 14;
const NEW_ROWS = 5;
const ROW_RATIO = 1.25;
/** A shortlist takes this many items from a row for each one that it would take from the next, at equal counts. */
const ROW_WEIGHTS = Array.from({ length: ROWS }, (_, row) => ROW_RATIO ** (-2 * row));
const NEW_BITS = (1 << NEW_ROWS) - 1;
const ENOUGH = 40;
const UNSEEN = new Float64Array(MEMORY_WIDTH);

export const targetLayout: Layout = {
  rows: ROWS,
  get scanUpTo() {
    return K.scan;
  },
  row(table, item) {
    const steps = Math.log(NEW_ITEM_SD / table.difficultySd(item)) / Math.log(ROW_RATIO);
    return clamp(NEW_ROWS + Math.floor(steps), 0, ROWS - 1) | 0;
  },
  position: (table, item) => table.difficulty(item),
};

interface Option {
  item: number;
  p: number;
  gain: number;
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
  let topGain = 1e-12;
  const options = found.map((item): Option => {
    const p = clamp(predict(learner, memoryOf(item), item, table, values, now), 1e-9, 1 - 1e-9);
    const sd = table.difficultySd(item);
    const miss = logit(p) - aim + K.draw * (abilityDraw - (sd > 0 ? sd * normal() : 0));
    const gain = varianceGain(table, item, p, ability.sd ** 2);
    topGain = Math.max(topGain, gain);
    return { item, p, gain, worth: 1e-9 * random() - miss * miss };
  });
  for (const option of options) option.worth += (K.gain * option.gain) / Math.sqrt(topGain);
  if (request.risk) favourRisk(options, table, request.risk);
  const slack = learnerResponses(learner) < 10 ? K.early : K.slack;
  const { item } = mixToTarget(options, settings.target_success, slack, random);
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
  let fresh = 0;
  let all = 0;
  for (let row = 0; row < ROWS; row++) {
    all += shelf.counts[row];
    if (row < NEW_ROWS) fresh += shelf.counts[row];
  }
  const exploring = fresh > 0 && random() < Math.max(newShare, (3 * fresh) / all);
  const weights = ROW_WEIGHTS.map((w) => w ** K.rw);
  const target = settings.target_success;
  let open = (1 << ROWS) - 1;
  let centre = ability.mean - logit(target);
  for (let draws = 0; draws < K.draws;) {
    const position = centre + (draws & 1 ? K.spread : -K.down) * Math.abs(normal());
    const wanted = open & (exploring ? (draws % 4 === 3 ? NEW_BITS : -1) : ~NEW_BITS);
    let row = shelf.drawRow(position, wanted, weights, random);
    if (row < 0 && (exploring || draws === 0)) row = shelf.drawRow(position, open, weights, random);
    if (row < 0) return;
    if (shelf.nearest(row, position, 1, allowed, random, found) === 0) open &= ~(1 << row);
    else if (++draws <= 2) {
      // Topics, practice, slopes and guessing all move the right difficulty. The first finds show by how much.
      const item = found[found.length - 1];
      const [a, c] = [table.discrimination(item), table.guessing(item)];
      const { mean, sd } = abilityOn(learner, UNSEEN, item, table, values, now);
      const scale = Math.sqrt(1 / (a * a) + (Math.PI / 8) * (sd * sd + table.difficultySd(item) ** 2));
      const gap = clamp(scale * logit(Math.max(0.05, (target - c) / (1 - c))), -4, 4);
      centre += (mean - gap - centre) / draws;
    }
  }
}

/** Adds worth by the rank of each item's sd of efficiency. An item with too few timed answers counts as middling. */
function favourRisk(options: Option[], table: ItemTable, risk: "low" | "high"): void {
  const ranked = options
    .filter(({ item }) => table.efficiencySd(item) > 0)
    .sort((one, other) => table.efficiencySd(one.item) - table.efficiencySd(other.item) || one.worth - other.worth);
  const weight = risk === "high" ? K.risk : -K.risk;
  ranked.forEach((option, rank) => (option.worth += weight * ((2 * rank + 1) / ranked.length - 1)));
}

/**
 * Draws from the mixture of two options that is worth most, among those whose expected success is within `slack` of
 * the target. A mixture that misses by more is taken only where getting closer would cost more than PRICE a unit.
 */
function mixToTarget(options: readonly Option[], target: number, slack: number, random: Random): Option {
  let one = options.reduce((best, option) => (option.worth > best.worth ? option : best));
  const goal = clamp(one.p, target - slack, target + slack);
  // Walk along the upper hull of (p, worth), from its peak toward the goal.
  while (one.p !== goal) {
    let next: Option | undefined;
    let leastLoss = K.price;
    for (const other of options) {
      const progress = (other.p - one.p) * Math.sign(goal - one.p);
      if (progress <= 0 || one.worth - other.worth >= leastLoss * progress) continue;
      leastLoss = (one.worth - other.worth) / progress;
      next = other;
    }
    if (next === undefined) break;
    const share = (goal - one.p) / (next.p - one.p);
    if (share <= 1) return random() < share ? next : one;
    one = next;
  }
  return one;
}
