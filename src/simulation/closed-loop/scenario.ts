import { withDefaults } from "../../records/default-settings.ts";
import type { SelectionSettings } from "../../selection/selection.ts";
import type { WorldName } from "./world-names.ts";

export interface TrueItem {
  a: number;
  b: number;
  c: number;
  topics: readonly number[];
}

/** What a closed-loop run is made of. The same scenario always gives the same result. */
export interface Scenario {
  world: WorldName;
  /** How many items to generate, or the items themselves. */
  items: number | readonly TrueItem[];
  /** Whether the bank is told the true parameters, and keeps them fixed. */
  calibrated: boolean;
  /** The share of the variance in difficulty that each item's prior explains. */
  priorR2: number;
  responsesPerItem: number;
  /** The length of one visit in practice. A test ends by its stopping rule. */
  answers: number;
  /** How many learners take turns. Without it, every visit is a new learner's. */
  learners?: number;
  /** How many responses pass before selection sees their effect on items. */
  lag: number;
  settings: SelectionSettings;
  seed: number;
}

export function scenarioWith(
  given: Partial<Omit<Scenario, "settings">> = {},
  settings: Partial<SelectionSettings> = {},
): Scenario {
  return {
    world: "plain",
    items: 1000,
    calibrated: false,
    priorR2: 0,
    responsesPerItem: 160,
    answers: 20,
    lag: 20,
    seed: 1,
    ...given,
    settings: withDefaults(settings),
  };
}
