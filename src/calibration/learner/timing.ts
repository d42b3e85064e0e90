import { type BankValues, Sum, USUAL_LOG_TIME } from "../bank-values.ts";
import { type ItemTable, Row, ROW_WIDTH } from "../item-table.ts";
import { clamp } from "../../maths/clamp.ts";
import { logistic } from "../../maths/logistic.ts";
import { Field, type Learner } from "./state.ts";

/** A response is rapid below a tenth of the item's typical time, though never above 5 s. */
const RAPID_SHARE = Math.log(0.1);
const RAPID_CEILING = Math.log(5);
/** It is also rapid below 0.6 s, unless that is more than a quarter of what this bank's learners usually take. */
const RAPID_FLOOR = Math.log(0.6);
const FLOOR_SHARE = Math.log(0.25);
const RAPID_SHARPNESS = 8;
/** Only so many of a learner's responses count toward the bank's pace, so that one clicker cannot set it. */
const PACED_RESPONSES = 5;
/** Residuals are cut off at the first number of sds, and ignored past the second, or past an hour and the first. */
const CLIP = 2.5;
const OUTLIER = 5;
const HOUR = Math.log(3600);
/** The variance that a response adds to the learner's speed. */
const SPEED_DRIFT = 0.001;
const DELAY_PERSISTENCE = 0.97;

/** How likely it is that a learner who took e^`logTime` seconds tried to answer. */
export function effortOf(logTime: number, item: number, table: ItemTable, values: BankValues): number {
  const typical = values.timed ? table.rows[item * ROW_WIDTH + Row.slowness] - values.speedMean : values.pace;
  const relative = Math.min(typical + RAPID_SHARE, RAPID_CEILING);
  const margin = logTime - Math.max(relative, Math.min(RAPID_FLOOR, values.pace + FLOOR_SHARE));
  return margin > 1 ? 1 : logistic(RAPID_SHARPNESS * margin);
}

/** Counts a response toward the bank's pace. One without a time stands for an ordinary one, as clickers may be the only ones timed. */
export function observePace(state: Float64Array, logTime: number, sums: Float64Array): void {
  if (state[Field.responses] >= PACED_RESPONSES) return;
  sums[Sum.paced]++;
  sums[Sum.pace] += logTime < HOUR ? logTime : USUAL_LOG_TIME;
}

/**
 * Updates the learner's speed under ln(time) = slowness − speed + heavy-tailed noise. Gives the slowness that the time
 * suggests for the item, or 0 if it says nothing: it was rapid, wild, or not the learner's first sight of the item.
 */
export function observeTime(
  state: Float64Array,
  logTime: number,
  score: number,
  usable: boolean,
  item: number,
  table: ItemTable,
  values: BankValues,
  sums: Float64Array,
): number {
  const slowness = table.rows[item * ROW_WIDTH + Row.slowness];
  const speedVariance = state[Field.speedVariance] + SPEED_DRIFT;
  const variance = values.timeNoise + speedVariance + table.rows[item * ROW_WIDTH + Row.slownessVariance];
  const sd = Math.sqrt(variance);
  const raw = logTime - slowness + state[Field.speed];
  const residual = clamp(raw, -CLIP * sd, CLIP * sd);
  const delay = residual - state[Field.speed] + values.speedMean;
  const tally = score >= 0.5 ? Field.rightDelay : Field.wrongDelay;
  state[tally] = DELAY_PERSISTENCE * state[tally] + delay;
  state[tally + 1] = DELAY_PERSISTENCE * state[tally + 1] + 1;
  if (!usable || (logTime > HOUR && raw > OUTLIER * sd)) return 0;

  const noiseShare = values.timeNoise / variance;
  sums[Sum.timed]++;
  sums[Sum.timeNoise] += (noiseShare * residual) ** 2 + values.timeNoise * (1 - noiseShare);
  state[Field.speed] -= (speedVariance / variance) * residual;
  state[Field.speedVariance] = speedVariance * (1 - speedVariance / variance);
  sums[Sum.speeds] += state[Field.speed];
  return slowness + residual;
}

/** The median time that the learner would take over the item; undefined in a bank that has seen no times. */
export function expectedTimeMs(
  learner: Learner,
  item: number,
  table: ItemTable,
  values: BankValues,
): number | undefined {
  if (!values.timed) return undefined;
  return 1000 * Math.exp(table.rows[item * ROW_WIDTH + Row.slowness] - learner.state[Field.speed]);
}
