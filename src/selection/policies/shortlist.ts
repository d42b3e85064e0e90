import { abilityOn, MEMORY_WIDTH, overallAbility } from "../../calibration/learner.ts";
import { averagedSlope } from "../../irt/curve.ts";
import { clamp } from "../../maths/clamp.ts";
import { logit } from "../../maths/logistic.ts";
import { isNew } from "../new-items.ts";
import type { SelectionContext } from "../selection.ts";
import type { Allowed, Layout, ItemIndex } from "../item-index.ts";
import {
  AMPLE_ANCHORS,
  EASIER_SPREAD,
  HARDER_SPREAD,
  KNOWN_ABILITY_SD,
  MANY_NEW,
  NEW_ITEM_SD,
  UNCERTAINTY_POWER,
} from "../tuning.ts";

/** Rows hold items by the sd of their difficulty, widest first. The first NEW_ROWS hold the new ones. */
const ROWS = 14;
const NEW_ROWS = 5;
const ROW_RATIO = 1.25;
/** Anchors begin two rows after the new ones end. */
const ANCHOR_BITS = -1 << (NEW_ROWS + 2);
const ALL_BITS = (1 << ROWS) - 1;
const NEW_BITS = (1 << NEW_ROWS) - 1;
/** Among items of one difficulty, the least measured are by far the likeliest to be drawn. */
const ROW_WEIGHTS = Array.from({ length: ROWS }, (_, row) => ROW_RATIO ** (-UNCERTAINTY_POWER * row));
const EVEN_WEIGHTS = ROW_WEIGHTS.map(() => 1);

const UNSEEN = new Float64Array(MEMORY_WIDTH);

export const targetLayout: Layout = {
  rows: ROWS,
  scanUpTo: 32,
  row(table, item) {
    const steps = Math.log(NEW_ITEM_SD / table.difficultySd(item)) / Math.log(ROW_RATIO);
    const row = NEW_ROWS + Math.floor(steps);
    return isNew(table, item) ? clamp(row, 0, NEW_ROWS - 1) : clamp(row, NEW_ROWS, ROWS - 1);
  },
  position: (table, item) => table.difficulty(item),
};

/**
 * Appends to `found` up to `count` items drawn around the difficulty that the learner would solve at the target rate.
 * When `linking` they are anchors, unless the index has so few that they would be overused.
 */
export function shortlist(
  context: SelectionContext,
  index: ItemIndex,
  count: number,
  linking: boolean,
  allowed: Allowed,
  normal: () => number,
  found: number[],
): void {
  const { settings, values, learner, random } = context;
  const ability = overallAbility(learner, values);
  let fresh = 0;
  let anchors = 0;
  let all = 0;
  for (let row = 0; row < ROWS; row++) {
    all += index.counts[row];
    if (row < NEW_ROWS) fresh += index.counts[row];
    if ((ANCHOR_BITS >> row) & 1) anchors += index.counts[row];
  }
  // A few new items wait for learners who are well known. Where many are new, nobody can wait.
  const chance = Math.max(ability.sd <= KNOWN_ABILITY_SD ? settings.max_new_share : 0, fresh / all / MANY_NEW);
  const onlyAnchors = linking && random() < anchors / all / AMPLE_ANCHORS;
  const withNew = !onlyAnchors && fresh > 0 && random() < chance;
  let open = ALL_BITS;
  let centre = ability.mean - logit(settings.target_success);
  for (let draws = 0; draws < count;) {
    const position = centre + (draws & 1 ? HARDER_SPREAD : -EASIER_SPREAD) * Math.abs(normal());
    const wanted = onlyAnchors ? ANCHOR_BITS : withNew ? (draws % 4 === 3 ? NEW_BITS : ALL_BITS) : ~NEW_BITS;
    let row = index.drawRow(position, open & wanted, onlyAnchors ? EVEN_WEIGHTS : ROW_WEIGHTS, random);
    if (row < 0 && (withNew || draws === 0)) row = index.drawRow(position, open, ROW_WEIGHTS, random);
    if (row < 0) return;
    if (index.nearest(row, position, 1, allowed, random, found) === 0) open &= ~(1 << row);
    // Topics, practice, slopes and guessing all move the right difficulty. The first finds show by how much.
    else if (++draws <= 2) centre += (idealDifficulty(context, found[found.length - 1]) - centre) / draws;
  }
}

/** The difficulty at which an item like this one would be solved at the target rate. */
function idealDifficulty({ pool: { table }, settings, values, learner, now }: SelectionContext, item: number): number {
  const c = table.guessing(item);
  const { mean, sd } = abilityOn(learner, UNSEEN, item, table, values, now);
  const scale = 1 / averagedSlope(table.discrimination(item), Math.hypot(sd, table.difficultySd(item)));
  return mean - clamp(scale * logit(Math.max(0.05, (settings.target_success - c) / (1 - c))), -4, 4);
}
