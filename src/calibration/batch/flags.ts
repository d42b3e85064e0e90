import type { Flag } from "../flags.ts";
import type { ItemFit } from "./fit.ts";

export interface FitFlag {
  kind: Extract<Flag["kind"], "mis_keyed" | "low_discrimination"> | "all_correct" | "all_wrong";
  detail: string;
}

/** A slope, in learners' sds, below which an item says little. */
const LOW_SLOPE = 0.3;
/** A correlation that is surely below this is as low. Priors hold the slope up, but not the correlation. */
const LOW_CORRELATION = 0.1;

/** What an item's author should look at. `unit` is the learners' sd. */
export function flagFit({ learners, meanScore, correlation, discrimination }: ItemFit, unit: number): FitFlag[] {
  if (meanScore === 1)
    return [{ kind: "all_correct", detail: "Everyone got it right, so the responses only show that it is easy." }];
  if (meanScore === 0)
    return [
      { kind: "all_wrong", detail: "Nobody got it right, so the responses only show that it is hard. Check the key." },
    ];
  if (learners < 10) return [];
  const error = 1 / Math.sqrt(learners - 3);
  if (Math.atanh(correlation) < -2.6 * error)
    return [{ kind: "mis_keyed", detail: "Strong learners do worse on it than weak ones. Check the key." }];
  const flat =
    discrimination.mean * unit < LOW_SLOPE && (discrimination.mean + discrimination.sd) * unit < 2 * LOW_SLOPE;
  if (flat || correlation + 1.3 * error < LOW_CORRELATION)
    return [
      {
        kind: "low_discrimination",
        detail: "Strong learners do little better than weak ones, so its difficulty means little.",
      },
    ];
  return [];
}
