/** When a bank retrains its predictor: once there is enough that is new, and that has stopped arriving. */
import type { Belief } from "../../maths/gaussian.ts";
import { RETRAINING } from "../tuning.ts";

/** What a bank has to train on. */
export interface TrainingStatus {
  /** Grows with what there is to learn from. */
  material: number;
  /** How many items have been read, answered or not. */
  items: number;
  /** The mean and the sd of its difficulties. */
  bank: Belief;
  /** Whether items are waiting to be read, or estimates to be refitted. */
  busy: boolean;
}

/** The trainingStatus at the last training. One that an older version stored has no count of items. */
export type Trained = Pick<TrainingStatus, "material" | "bank"> & { items?: number };

/** What the schedule remembers between looks. */
export interface ScheduleState {
  material: number;
  changedAt: number;
  /** Since when a training has been wanted. */
  wantedAt?: number;
}

/** A log that is still arriving may be sorted, so its first part can mislead. It counts as whole after this pause. */
export const QUIET_MS = 1500;
/** Under traffic that never pauses, a large change waits this long, and a small one ten times as long. */
export const LONGEST_DELAY_MS = 60_000;

function changeSince(last: Trained | undefined, { material, items, bank }: TrainingStatus): "none" | "small" | "large" {
  if (!last) return material < RETRAINING.leastMaterial ? "none" : "large";
  const growth = Math.abs(material - last.material) / Math.max(last.material, RETRAINING.leastMaterial);
  const drift = Math.max(Math.abs(bank.mean - last.bank.mean), Math.abs(bank.sd - last.bank.sd));
  if (growth >= RETRAINING.largeGrowth || drift >= RETRAINING.scaleTolerance) return "large";
  const newItems = items - (last.items ?? 0);
  return growth >= RETRAINING.smallGrowth ||
    newItems >= Math.max(RETRAINING.leastNewItems, RETRAINING.smallGrowth * items)
    ? "small"
    : "none";
}

/** `soon` is waiting only for a pause. */
export function trainingDue(
  before: ScheduleState,
  last: Trained | undefined,
  trainingStatus: TrainingStatus,
  now: number,
): { due: "now" | "soon" | "no"; schedule: ScheduleState } {
  const { material, busy } = trainingStatus;
  const changedAt = material === before.material ? before.changedAt : now;
  const change = changeSince(last, trainingStatus);
  if (change === "none") return { due: "no", schedule: { material, changedAt } };
  const wantedAt = before.wantedAt ?? now;
  const still = !busy && now - changedAt >= QUIET_MS;
  const overdue = now - wantedAt >= (change === "large" ? 1 : 10) * LONGEST_DELAY_MS;
  return { due: still || overdue ? "now" : "soon", schedule: { material, changedAt, wantedAt } };
}
