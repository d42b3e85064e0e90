/** Taking a response, forecasting one, and choosing the next item: once, for shards, the simulator and the backtest. */
import type { Hyperparameters } from "../calibration/hyperparameters.ts";
import type { ItemTable } from "../calibration/item-table.ts";
import * as model from "../calibration/learner.ts";
import { selectNext } from "../selection/select-next.ts";
import { RECENT_LIMIT, type Selection, type SelectionContext } from "../selection/selection.ts";

/** What a bank believes of its items, as a host last heard it. */
export interface Estimates {
  table: ItemTable;
  values: Hyperparameters;
  /** Set by a host that reports mastery, or selects by it. */
  mastery?: model.Mastery;
}

/** One learner, however their host keeps them. */
export interface LearnerState {
  readonly beliefs: model.Learner;
  /** The items answered last, oldest first. */
  readonly recent: number[];
  /** A copy of their memory of an item. */
  memoryOf(item: number): Float64Array;
}

/** Where a response's evidence goes, and the sums that the bank learns times and the forecast from. */
export interface Outbox {
  evidence: Float64Array;
  offset: number;
  sums: Float64Array;
}

/**
 * Updates the learner and writes the response's evidence. Gives their new memory of the item, for the host to keep,
 * and the forecast that stood before the response.
 */
export function respond(
  { table, values, mastery }: Estimates,
  learner: LearnerState,
  observation: model.Observation,
  { evidence, offset, sums }: Outbox,
): { memory: Float64Array; forecast: number } {
  const memory = learner.memoryOf(observation.item);
  const forecast = model.observe(learner.beliefs, memory, observation, table, values, sums, evidence, offset);
  mastery?.declare(learner.beliefs, table.topics[observation.item]);
  if (learner.recent.push(observation.item) > RECENT_LIMIT) learner.recent.shift();
  return { memory, forecast };
}

/** The chance of a right answer at the time `at`: epoch ms, or NaN if unknown. */
export function predict({ table, values }: Estimates, learner: LearnerState, item: number, at: number): number {
  return model.predict(learner.beliefs, learner.memoryOf(item), item, table, values, at);
}

/** The learner's next items. In an assessment, `turn.session` is their test, which this may change. */
export function next(
  { pool, settings, values }: Pick<SelectionContext, "pool" | "settings" | "values">,
  learner: LearnerState,
  {
    request,
    session,
    exposure,
    random,
    now,
  }: Pick<SelectionContext, "request" | "session" | "exposure" | "random" | "now">,
): Selection {
  const { beliefs, recent } = learner;
  const memoryOf = (item: number): Float64Array => learner.memoryOf(item);
  return selectNext({
    pool,
    settings,
    values,
    learner: beliefs,
    memoryOf,
    recent,
    session,
    exposure,
    request,
    random,
    now,
  });
}
