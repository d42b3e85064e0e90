/** When a bank retrains its predictor: once there is enough that is new, and that has stopped arriving. */
import type { Belief } from "../../maths/gaussian.ts";

/** What a bank has to train on. */
export interface Outlook {
  /** Grows with what there is to learn from. */
  material: number;
  /** How many items have been read, answered or not. */
  items: number;
  /** The mean and the sd of its difficulties. */
  bank: Belief;
  /** Whether items are waiting to be read, or estimates to be refitted. */
  busy: boolean;
}

/** The outlook at the last training. One that an older version stored has no count of items. */
export type Trained = Pick<Outlook, "material" | "bank"> & { items?: number };

/** What the schedule remembers between looks. */
export interface Watch {
  material: number;
  changedAt: number;
  /** Since when a training has been wanted. */
  wantedAt?: number;
}

/** About three labelled items, or ten that were answered once. */
const LEAST_MATERIAL = 6;
const SMALL_GROWTH = 0.03;
const LARGE_GROWTH = 0.25;
/** New items may lie beyond the training items as a whole, which only a training finds out. */
const LEAST_NEW_ITEMS = 10;
/** Priors are in logits, so they are made again when the bank's mean or sd has moved this far. */
const SCALE_TOLERANCE = 0.1;
/** A log that is still arriving may be sorted, so its first part can mislead. It counts as whole after this pause. */
export const STILL_MS = 1500;
/** Under traffic that never pauses, a large change waits this long, and a small one ten times as long. */
export const PATIENCE_MS = 60_000;

function changeSince(last: Trained | undefined, { material, items, bank }: Outlook): "none" | "small" | "large" {
  if (!last) return material < LEAST_MATERIAL ? "none" : "large";
  const growth = Math.abs(material - last.material) / Math.max(last.material, LEAST_MATERIAL);
  const drift = Math.max(Math.abs(bank.mean - last.bank.mean), Math.abs(bank.sd - last.bank.sd));
  if (growth >= LARGE_GROWTH || drift >= SCALE_TOLERANCE) return "large";
  const newItems = items - (last.items ?? 0);
  return growth >= SMALL_GROWTH || newItems >= Math.max(LEAST_NEW_ITEMS, SMALL_GROWTH * items) ? "small" : "none";
}

/** `soon` is waiting only for a pause. */
export function trainingDue(
  before: Watch,
  last: Trained | undefined,
  outlook: Outlook,
  now: number,
): { due: "now" | "soon" | "no"; watch: Watch } {
  const { material, busy } = outlook;
  const changedAt = material === before.material ? before.changedAt : now;
  const change = changeSince(last, outlook);
  if (change === "none") return { due: "no", watch: { material, changedAt } };
  const wantedAt = before.wantedAt ?? now;
  const still = !busy && now - changedAt >= STILL_MS;
  const overdue = now - wantedAt >= (change === "large" ? 1 : 10) * PATIENCE_MS;
  return { due: still || overdue ? "now" : "soon", watch: { material, changedAt, wantedAt } };
}
