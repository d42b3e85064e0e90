import type { Hyperparameters } from "../hyperparameters.ts";
import { type ItemState, optionTally, TRACKED_OPTIONS } from "../item-state.ts";
import { attenuation, logistic } from "../../maths/logistic.ts";
import type { ItemSpec } from "./item-spec.ts";
import {
  ANSWERS_THRESHOLD,
  CAUTION,
  DISTRACTOR_SHARES,
  FLAT_ERRORS,
  KEY_RESPONSES,
  KEY_SLOPE_SD,
  OVERLAP,
  SCORES_THRESHOLD,
  SMALL_CLASS,
  VERY_HARD_SHARE,
} from "../parameters.ts";

/** The share chosen counts as no more than this many responses, which keeps its likelihood wider than the grid. */
const MAX_RESPONSES = 150;
const GRID_STEP = 0.25;
const GRID_END = 7;

/** Who answered an item: how many, their mean ability, and the sum of squared deviations from it. */
interface Takers {
  count: number;
  mean: number;
  squares: number;
}

/** Whether the item's key behaves like a distractor and, if answers were sent, which option behaves like the key. */
export function findMisKeying(
  spec: ItemSpec,
  state: ItemState,
  values: Hyperparameters,
): { option?: number; stronger?: boolean } | undefined {
  const count = state.weight;
  if (count < KEY_RESPONSES) return undefined;
  const mean = state.abilities / count;
  const takers = { count, mean, squares: Math.max(1e-6, state.abilitySquares - count * mean * mean) };
  const right = state.scores;
  const lead = state.products - right * mean;
  const popular = right > 0.3 * count;
  if (lead > 0 && popular) return undefined;

  const caution = CAUTION / Math.min(count, 100);
  const doubt = distractorOdds(right, lead, takers, spec, values);
  const tallies = Array.from({ length: TRACKED_OPTIONS }, (_, option) => optionTally(state, option));
  const answers = tallies.reduce((sum, tally) => sum + tally.count, 0);
  if (spec.keyOption < 0 || answers < 0.5 * count) {
    const mayBeHard = values.learners < SMALL_CLASS && right < VERY_HARD_SHARE * count;
    const mayBeFlat =
      popular && lead > -FLAT_ERRORS * Math.sqrt((takers.squares * right * (count - right)) / count ** 2);
    return !mayBeHard && !mayBeFlat && doubt > SCORES_THRESHOLD + caution ? {} : undefined;
  }

  const answersMean = tallies.reduce((sum, tally) => sum + tally.count * tally.ability, 0) / answers;
  let rival = -1;
  let rivalDoubt = Infinity;
  tallies.forEach((tally, option) => {
    if (option === spec.keyOption || tally.count === 0) return;
    const chosen = (tally.count * count) / answers;
    const odds = distractorOdds(chosen, chosen * (tally.ability - answersMean), takers, spec, values);
    if (odds < rivalDoubt) [rival, rivalDoubt] = [option, odds];
  });
  if (doubt <= -1 || !(OVERLAP * (doubt - rivalDoubt) > ANSWERS_THRESHOLD + caution)) return undefined;
  if (rivalDoubt >= 0) return {};
  const key = tallies[spec.keyOption] ?? { count: 0, ability: 0 };
  const stronger = key.count > 0 && tallies[rival].ability > key.ability;
  return stronger || tallies[rival].count > 2 * key.count ? { option: rival, stronger } : undefined;
}

/**
 * The log Bayes factor for an answer being a distractor rather than the right one, from how many chose it and their
 * `lead`, Σ (ability − the takers' mean). Both cases are averaged over the item's true difficulty.
 */
function distractorOdds(
  chosen: number,
  lead: number,
  takers: Takers,
  { options }: ItemSpec,
  values: Hyperparameters,
): number {
  const { count, mean, squares } = takers;
  const weight = Math.min(1, MAX_RESPONSES / count);
  const share = Math.min(1 - 1e-9, Math.max(1e-9, chosen / count));
  const likelihood = (p: number, slope: number): number => {
    const level = chosen * Math.log(p / share) + (count - chosen) * Math.log((1 - p) / (1 - share));
    const variance = squares * p * (1 - p) + (KEY_SLOPE_SD * squares * slope) ** 2;
    return (
      Math.exp(weight * level) / Math.sqrt(variance) / (1 + (lead - squares * slope) ** 2 / (30 * variance)) ** 15.5
    );
  };
  const kappa = attenuation(squares / count + 0.3);
  const centre = mean - values.origin - values.unit * values.difficultyMean;
  const spread = values.unit * Math.max(1, values.difficultySd);
  const chance = 1 / Math.max(2, options || 4);
  // The share of sound items on which guessing sets a floor.
  const guessed = 0.4 + (options >= 2 ? 0.45 * values.effects.guessing : 0);
  const shares = options === 2 ? [1] : DISTRACTOR_SHARES;
  let right = 1e-300;
  let distractor = 1e-300;
  for (let logit = -GRID_END; logit <= GRID_END; logit += GRID_STEP) {
    const prior = (1 + ((logit - centre) / spread) ** 2 / 12) ** -6.5;
    const known = logistic(kappa * logit);
    const slope = kappa * known * (1 - known);
    right +=
      prior *
      ((1 - guessed) * likelihood(known, slope) +
        guessed * likelihood(chance + (1 - chance) * known, (1 - chance) * slope));
    for (const drawn of shares) distractor += (prior * likelihood(drawn * (1 - known), -drawn * slope)) / shares.length;
  }
  return Math.log(distractor) - Math.log(right);
}
