import type { Flag } from "../flags.ts";
import type { ItemFit } from "./fit.ts";
import type { ItemAnalysis } from "./item-analysis.ts";
import type { CohortShift, Shift } from "./shifts.ts";

export interface FitFlag {
  kind:
    Extract<Flag["kind"], "mis_keyed" | "low_discrimination"> | "all_correct" | "all_wrong" | "dif" | "anchor_misfit";
  detail: string;
  /** For `dif`, the cohort. For it and for a displaced anchor, how many logits harder the item is. */
  cohort?: string;
  size?: number;
}

/** A slope, in learners' sds, below which an item says little. */
const LOW_SLOPE = 0.3;
/** A correlation that is surely below this is as low. Priors hold the slope up, but not the correlation. */
const LOW_CORRELATION = 0.1;
/** Above this infit, responses are clearly more erratic than the curve expects. */
const HIGH_INFIT = 1.3;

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

function harderOrEasier({ mean, sd }: Shift): string {
  return `${Math.abs(mean).toFixed(2)} ± ${sd.toFixed(2)} logits ${mean > 0 ? "harder" : "easier"}`;
}

export function flagDif(shift: CohortShift, cohort: string): FitFlag[] {
  const delta = shift.delta ? ` (Mantel-Haenszel delta ${shift.delta.mean.toFixed(2)})` : "";
  const detail = `It is ${harderOrEasier(shift)} for ${cohort} than for other learners of the same ability${delta}. Check that it is fair.`;
  return shift.flagged ? [{ kind: "dif", detail, cohort, size: shift.mean }] : [];
}

export function flagAnchor(shift: Shift, { infit, infitSd }: ItemAnalysis): FitFlag[] {
  const advice = "It distorts the scale: take it out of the anchors, and calibrate again.";
  if (shift.flagged) {
    const detail = `It is ${harderOrEasier(shift)} than its parameters say (infit ${infit.toFixed(2)}). ${advice}`;
    return [{ kind: "anchor_misfit", detail, size: shift.mean }];
  }
  if (infit < Math.max(HIGH_INFIT, 1 + 3 * infitSd)) return [];
  return [
    { kind: "anchor_misfit", detail: `Responses do not follow its curve (infit ${infit.toFixed(2)}). ${advice}` },
  ];
}
