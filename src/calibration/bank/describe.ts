import { psi } from "../apme/efficiency.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { type Flag, flagItem } from "../flags.ts";
import { type ItemState, optionTally, TRACKED_OPTIONS } from "../item-state.ts";
import { rowView } from "../item-table.ts";
import { evidenceAlone, type BankPriors, priorOf, writeRow, type ItemFigures } from "./estimate.ts";
import type { ItemSpec } from "./item-spec.ts";

export interface ItemDescription extends ItemFigures {
  flags: Flag[];
}

const row = rowView();

export function describeItem(spec: ItemSpec, state: ItemState, priors: BankPriors): ItemDescription {
  const { values } = priors;
  writeRow(row, spec, state, priors);
  const { efficiencyMean: mean, efficiencySd: sd } = row;
  const figures: ItemFigures = {
    difficulty: { mean: row.difficulty, sd: row.difficultySd },
    discrimination: row.discrimination,
    guessing: row.guessing,
    responses: row.responses,
    measured: row.measured > 0,
    prior: priorOf(spec, priors),
    evidence: evidenceAlone(spec, state, values),
    apme: state.efficiencies > 0 ? { mean, sd, psi: sd > 0 ? psi(mean, sd) : null } : null,
    timeMs: state.timed > 0 ? 1000 * Math.exp(row.slowness - values.speedMean) : null,
    options: optionsChosen(spec, state, values),
  };
  return { ...figures, flags: flagItem(figures, spec, state, values) };
}

function optionsChosen(spec: ItemSpec, state: ItemState, { origin, unit }: Hyperparameters): ItemFigures["options"] {
  let slots = TRACKED_OPTIONS;
  while (slots > spec.options && optionTally(state, slots - 1).count === 0) slots--;
  return Array.from({ length: slots }, (_, option) => {
    const { count, ability } = optionTally(state, option);
    return { count, meanAbility: count > 0 ? (ability - origin) / unit : null };
  });
}
