import type { Hyperparameters } from "./hyperparameters.ts";
import { contradiction, type ItemFigures } from "./bank/estimate.ts";
import type { ItemSpec } from "./bank/item-spec.ts";
import { findMisKeying } from "./bank/mis-keying.ts";
import type { ItemState } from "./item-state.ts";
import { DRIFT_MEMORY, LOW_DISCRIMINATION, LOW_SHARE, SETTLING_RESPONSES } from "./parameters.ts";

/** Something about an item that its author can act on. */
export interface Flag {
  kind: "mis_keyed" | "low_discrimination" | "drifted" | "far_from_prediction";
  detail: string;
  /** For `mis_keyed`: the slot of the option that behaves like the key. */
  option?: number;
}

export function flagItem(figures: ItemFigures, spec: ItemSpec, state: ItemState, values: Hyperparameters): Flag[] {
  return [
    misKeyed(spec, state, values) ?? lowDiscrimination(state, values),
    drifted(state),
    farFromPrediction(figures, spec),
  ].filter((flag) => flag !== undefined);
}

function misKeyed(spec: ItemSpec, state: ItemState, values: Hyperparameters): Flag | undefined {
  const found = findMisKeying(spec, state, values);
  if (!found) return undefined;
  const { option, stronger } = found;
  if (option === undefined)
    return {
      kind: "mis_keyed",
      detail: "The key is chosen as a wrong option would be, and not more by strong learners. Check the key.",
    };
  const detail = stronger
    ? "Those who choose another option are stronger than those who choose the key. Check the key."
    : "Far more learners choose another option than the key. Check the key.";
  return { kind: "mis_keyed", detail, option };
}

/** Judged on the evidence alone, as the prior holds the reported discrimination up. */
function lowDiscrimination(state: ItemState, { unit }: Hyperparameters): Flag | undefined {
  const lean = state.precisionAD / state.precisionDD;
  const precision = state.precisionAA - lean * state.precisionAD;
  if (!(precision > 4)) return undefined;
  const slope = (state.shiftA - lean * state.shiftD) / precision;
  const error = 1 / Math.sqrt(precision);
  if (slope + error > Math.max(LOW_DISCRIMINATION / unit, LOW_SHARE) || slope + 3 * error > 1) return undefined;
  return {
    kind: "low_discrimination",
    detail: "Strong learners do little better than weak ones. Check that the item is clear and on the bank's subject.",
  };
}

function drifted(state: ItemState): Flag | undefined {
  const at = Math.abs(state.driftedAt);
  if (at < SETTLING_RESPONSES || state.responses > 10 * at + DRIFT_MEMORY) return undefined;
  const change = state.driftedAt < 0 ? "easier. It may have leaked" : "harder. Check whether it was changed";
  return { kind: "drifted", detail: `Shortly before its response number ${at}, the item turned ${change}.` };
}

function farFromPrediction({ evidence, prior }: ItemFigures, spec: ItemSpec): Flag | undefined {
  if (!evidence || !(spec.prior || spec.parameters) || contradiction(evidence, prior) <= 0) return undefined;
  const source = spec.parameters ? "its given parameters say" : "was predicted";
  const [shown, expected] = [evidence.mean.toFixed(1), prior.mean.toFixed(1)];
  const side = evidence.mean > prior.mean ? "harder" : "easier";
  return {
    kind: "far_from_prediction",
    detail: `Learners find it ${side} than ${source}: their answers alone put it at ${shown}, not ${expected}.`,
  };
}
