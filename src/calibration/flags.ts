import type { BankValues } from "./bank-values.ts";
import type { ItemFigures } from "./bank/item-figures.ts";
import type { ItemSpec } from "./bank/item-spec.ts";
import { findMisKeying } from "./bank/mis-keying.ts";
import { State } from "./item-state.ts";

/** Something about an item that its author can act on. */
export interface Flag {
  kind: "mis_keyed" | "low_discrimination" | "drifted" | "far_from_prediction";
  detail: string;
  /** For `mis_keyed`: the slot of the option that strong learners choose. */
  option?: number;
}

/** A discrimination is low below this, or below this share of the bank's usual one. */
const LOW_DISCRIMINATION = 0.3;
const LOW_SHARE = 0.45;
/** A change within an item's first responses is a poor start, not a drift. */
const SETTLING_RESPONSES = 30;
/** A drift is forgotten once the item has ten times the responses that it had then, and this many more. */
const DRIFT_MEMORY = 1000;
/** Responses are far from a prediction at this many standard errors, and this many logits. */
const FAR_ERRORS = 2.8;
const FAR_LOGITS = 0.5;

export function flagItem(figures: ItemFigures, spec: ItemSpec, state: Float64Array, values: BankValues): Flag[] {
  return [
    misKeyed(spec, state, values) ?? lowDiscrimination(state, values),
    drifted(state),
    farFromPrediction(figures, spec),
  ].filter((flag) => flag !== undefined);
}

function misKeyed(spec: ItemSpec, state: Float64Array, values: BankValues): Flag | undefined {
  const found = findMisKeying(spec, state, values);
  if (!found) return undefined;
  if (found.option === undefined)
    return { kind: "mis_keyed", detail: "Strong learners miss this item as if its key were wrong. Check the key." };
  return { kind: "mis_keyed", detail: "Strong learners choose another option. Check the key.", option: found.option };
}

/** Judged on the evidence alone, as the prior holds the reported discrimination up. */
function lowDiscrimination(state: Float64Array, { unit }: BankValues): Flag | undefined {
  const lean = state[State.precisionAD] / state[State.precisionDD];
  const precision = state[State.precisionAA] - lean * state[State.precisionAD];
  if (!(precision > 4)) return undefined;
  const slope = (state[State.shiftA] - lean * state[State.shiftD]) / precision;
  const error = 1 / Math.sqrt(precision);
  if (slope + error > Math.max(LOW_DISCRIMINATION / unit, LOW_SHARE) || slope + 3 * error > 1) return undefined;
  return {
    kind: "low_discrimination",
    detail: "Strong learners do little better than weak ones. Check that the item is clear and on the bank's subject.",
  };
}

function drifted(state: Float64Array): Flag | undefined {
  const at = Math.abs(state[State.driftedAt]);
  if (at < SETTLING_RESPONSES || state[State.responses] > 10 * at + DRIFT_MEMORY) return undefined;
  const change = state[State.driftedAt] < 0 ? "easier. It may have leaked" : "harder. Check whether it was changed";
  return { kind: "drifted", detail: `Shortly before its response number ${at}, the item turned ${change}.` };
}

function farFromPrediction({ evidence, prior }: ItemFigures, spec: ItemSpec): Flag | undefined {
  if (!evidence || !(spec.prior || spec.parameters)) return undefined;
  const gap = evidence.mean - prior.mean;
  if (Math.abs(gap) < Math.max(FAR_LOGITS, FAR_ERRORS * Math.hypot(evidence.sd, prior.sd))) return undefined;
  const source = spec.parameters ? "its given parameters say" : "was predicted";
  return {
    kind: "far_from_prediction",
    detail: `Learners find it ${Math.abs(gap).toFixed(1)} logits ${gap > 0 ? "harder" : "easier"} than ${source}.`,
  };
}
