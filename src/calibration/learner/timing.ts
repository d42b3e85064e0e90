import { clamp } from "../../maths/clamp.ts";
import { logistic } from "../../maths/logistic.ts";
import { type Hyperparameters, type Sums, USUAL_LOG_TIME } from "../hyperparameters.ts";
import { type ItemTable, type Row, rowView } from "../item-table.ts";
import {
  CLIP,
  FLOOR_SHARE,
  OUTLIER,
  PACED_RESPONSES,
  RAPID_CEILING,
  RAPID_FLOOR,
  RAPID_SHARE,
  RAPID_SHARPNESS,
  SPEED_PROCESS_VARIANCE,
} from "../parameters.ts";
import type { LearnerModel } from "./state.ts";

const HOUR = Math.log(3600);

const rowAt = rowView();

/** The ln(seconds) below which a response to an item of this slowness is rapid. */
export function rapidLimit(slowness: number, values: Hyperparameters): number {
  const typical = values.timed ? slowness - values.speedMean : values.pace;
  return Math.max(Math.min(typical + RAPID_SHARE, RAPID_CEILING), Math.min(RAPID_FLOOR, values.pace + FLOOR_SHARE));
}

/** How likely it is that a learner who took so long tried to answer. Without a time, they did. */
export function effortOf(timeMs: number, limit: number): number {
  const margin = timeMs > 0 ? Math.log(timeMs / 1000) - limit : Infinity;
  return margin > 1 ? 1 : logistic(RAPID_SHARPNESS * margin);
}

/** Counts a response toward the bank's pace. One without a time stands for an ordinary one, as clickers may be the only ones timed. */
export function observePace(learner: LearnerModel, logTime: number, sums: Sums): void {
  if (learner.responses >= PACED_RESPONSES) return;
  sums.paced++;
  sums.pace += logTime < HOUR ? logTime : USUAL_LOG_TIME;
}

/**
 * A Kalman step on the learner's speed under van der Linden's lognormal model, ln(time) = slowness − speed + noise, with
 * clipped residuals. Gives the slowness that the time suggests for the item, or 0 if it says nothing: it was rapid, wild,
 * or not the learner's first sight of the item.
 */
export function observeTime(
  learner: LearnerModel,
  logTime: number,
  usable: boolean,
  { slowness, slownessVariance }: Row,
  values: Hyperparameters,
  sums: Sums,
): number {
  const speedVariance = learner.speedVariance + SPEED_PROCESS_VARIANCE;
  const variance = values.timeNoise + speedVariance + slownessVariance;
  const sd = Math.sqrt(variance);
  const raw = logTime - slowness + learner.speed;
  const residual = clamp(raw, -CLIP * sd, CLIP * sd);
  if (!usable || (logTime > HOUR && raw > OUTLIER * sd)) return 0;

  const noiseShare = values.timeNoise / variance;
  sums.timed++;
  sums.timeNoise += (noiseShare * residual) ** 2 + values.timeNoise * (1 - noiseShare);
  learner.speed -= (speedVariance / variance) * residual;
  learner.speedVariance = speedVariance * (1 - speedVariance / variance);
  sums.speeds += learner.speed;
  return slowness + residual;
}

/** The median time that the learner would take over the item; undefined in a bank that has seen no times. */
export function expectedTimeMs(
  learner: LearnerModel,
  item: number,
  table: ItemTable,
  values: Hyperparameters,
): number | undefined {
  return values.timed ? 1000 * Math.exp(table.seek(rowAt, item).slowness - learner.speed) : undefined;
}
