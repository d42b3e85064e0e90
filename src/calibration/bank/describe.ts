import { psi } from "../apme/efficiency.ts";
import type { BankValues } from "../bank-values.ts";
import type { Belief } from "../../maths/belief.ts";
import { type Flag, flagItem } from "../flags.ts";
import { optionTally } from "../item-fold.ts";
import { State, TRACKED_OPTIONS } from "../item-state.ts";
import { Row, ROW_WIDTH } from "../item-table.ts";
import { Estimate, type TopicPriors } from "./estimate.ts";
import type { ItemFigures } from "./item-figures.ts";
import type { ItemSpec } from "./item-spec.ts";

export interface ItemDescription extends ItemFigures {
  flags: Flag[];
}

const estimate = new Estimate();
const row = new Float64Array(ROW_WIDTH);

export function describeItem(
  spec: ItemSpec,
  state: Float64Array,
  values: BankValues,
  topics: TopicPriors,
): ItemDescription {
  estimate.write(row, spec, state, values, topics);
  const mean = row[Row.efficiencyMean];
  const sd = row[Row.efficiencySd];
  const figures: ItemFigures = {
    difficulty: { mean: row[Row.difficulty], sd: row[Row.difficultySd] },
    discrimination: row[Row.discrimination],
    guessing: row[Row.guessing],
    responses: row[Row.responses],
    prior: { mean: estimate.priorMean, sd: estimate.priorSd },
    evidence: evidenceAlone(spec, state, values),
    apme: state[State.efficiencies] > 0 ? { mean, sd, psi: sd > 0 ? psi(mean, sd) : null } : null,
    timeMs: state[State.timed] > 0 ? 1000 * Math.exp(row[Row.slowness] - values.speedMean) : null,
    options: optionsChosen(spec, state, values),
  };
  return { ...figures, flags: flagItem(figures, spec, state, values) };
}

/** The belief under the bank's own prior, with that prior divided out again. */
function evidenceAlone({ parameters }: ItemSpec, state: Float64Array, values: BankValues): Belief | null {
  const { posterior } = estimate;
  const { origin, unit, difficultyMean } = values;
  const variance = (unit * values.difficultySd) ** 2;
  const slope = parameters ? (parameters.a ?? 1) / unit : 1;
  posterior.join(state, origin + unit * difficultyMean, variance, slope, values.discriminationSd);
  const reliability = 1 - posterior.variance / variance;
  if (reliability < 0.01) return null;
  return {
    mean: difficultyMean + ((posterior.difficulty - origin) / unit - difficultyMean) / reliability,
    sd: Math.sqrt(posterior.variance / reliability) / unit,
  };
}

function optionsChosen(spec: ItemSpec, state: Float64Array, { origin, unit }: BankValues): ItemDescription["options"] {
  let slots = TRACKED_OPTIONS;
  while (slots > spec.options && state[State.options + slots - 1] === 0) slots--;
  return Array.from({ length: slots }, (_, option) => {
    const { count, ability } = optionTally(state, 0, option);
    return { count, meanAbility: count > 0 ? (ability - origin) / unit : null };
  });
}
