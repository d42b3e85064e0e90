/** Fits the grouped ridge twice, on text alone and with traces, and validates it for each number of traces. */
import { clamp } from "../../../maths/clamp.ts";
import { weightedMean } from "../../../maths/statistics.ts";
import { expectedLevel, fitCurve, type Curve } from "../level-curve.ts";
import type { Condition, PredictorOf } from "../model.ts";
import { stretchesOf } from "../extrapolation/stretches.ts";
import { usableTraces } from "../solvers.ts";
import { beatsMean, canValidate, errorSd, LEAST_ITEMS, type WeightedExample } from "../validation.ts";
import { fitGroups, type FitRequest, type GroupsFit, type HeldOut } from "./fit.ts";
import { GROUPS, inputOf, type GroupName, type Input } from "./groups.ts";
import { kernelsOf, type GroupKernel } from "./kernel.ts";

type Scales = Pick<PredictorOf<"grouped">, "scale" | "baseline" | "range" | "solvers" | "raters">;
type Fits = Pick<PredictorOf<"grouped">, "text" | "traced" | "conditions">;

const TRACE_COUNTS = [1, 2, 3, 4, 8, 16];

/** The numbers of traces to validate, up to the most that enough items have. */
function countsToTry(inputs: readonly Input[], every: boolean): number[] {
  const most = inputs.map(({ traces }) => traces.length).sort((a, b) => b - a)[LEAST_ITEMS - 1] ?? 0;
  const least = Math.min(...inputs.map(({ traces }) => traces.length || Infinity));
  return most === 0 ? [] : [...TRACE_COUNTS.filter((count) => count < most && (every || count >= least)), most];
}

/** The λ from 0 to 1 for which first + λ·(second − first) comes nearest the targets. */
function blend(cases: readonly WeightedExample[], first: number[], second: number[]): number {
  const precisions = cases.map(({ precision }) => precision);
  const gaps = first.map((value, at) => second[at] - value);
  const along = weightedMean(
    cases.map(({ target }, at) => (target - first[at]) * gaps[at]),
    precisions,
  );
  return clamp(
    along /
      weightedMean(
        gaps.map((gap) => gap * gap),
        precisions,
      ) || 0,
    0,
    1,
  );
}

/** Gives the fits, and each case's out-of-fold prediction from all that it has. */
export function trainGrouped(
  cases: readonly WeightedExample[],
  scales: Scales,
  groups: readonly GroupName[],
  fewerTraces: boolean,
): Fits & { predictions: number[] } {
  const { scale, baseline, range, solvers } = scales;
  const stretches = stretchesOf(cases);
  const inputs = cases.map(({ features }) => inputOf(scales, features, usableTraces(solvers, features.traces)));
  const run = (members: number[], rest: Pick<FitRequest, "groups" | "withFewerTraces">): GroupsFit =>
    fitGroups({
      inputs: members.map((item) => inputs[item]),
      examples: members.map((item) => ({ group: cases[item].group, stretch: stretches[item] })),
      targets: Float64Array.from(members, (item) => (cases[item].target - baseline.mean) / baseline.sd),
      weights: Float64Array.from(members, (item) => cases[item].weight),
      variances: Float64Array.from(members, (item) => cases[item].variance / baseline.sd ** 2),
      ...rest,
    });
  const withTraces = (count: number): number[] =>
    [...cases.keys()].filter((item) => inputs[item].traces.length >= count);
  const counts = groups.some((name) => GROUPS[name].traced)
    ? countsToTry(inputs, fewerTraces).filter((count) => canValidate(withTraces(count).map((item) => cases[item])))
    : [];

  const textGroups = groups.filter((name) => !GROUPS[name].traced);
  const textKernels = kernelsOf(textGroups, inputs);
  const text = run(withTraces(0), { groups: textKernels });
  const members = withTraces(1);
  const tracedKernels = (): GroupKernel[] => {
    const own = members.map((item) => inputs[item]);
    return [
      ...(members.length === cases.length ? textKernels : kernelsOf(textGroups, own)),
      ...kernelsOf(
        groups.filter((name) => GROUPS[name].traced),
        own,
      ),
    ];
  };
  // Each item starts from a different trace, so that a count stands for any of its solvers.
  const withFewerTraces = (member: number): Input[] => {
    const { features, traces } = inputs[members[member]];
    const first = (count: number): Input["traces"] =>
      traces.slice(0, count).map((_, at) => traces[(member + at) % traces.length]);
    return counts.filter((count) => count < traces.length).map((count) => inputOf(scales, features, first(count)));
  };
  const traced = counts.length > 0 ? run(members, { groups: tracedKernels(), withFewerTraces }) : undefined;
  const tracedHeldOut = new Map(traced?.heldOut.map((heldOut, member) => [members[member], heldOut]));

  const conditions: Condition[] = [];
  const predictions = cases.map(() => baseline.mean);
  const bounded = (scores: number[], curve: Curve = null): number[] =>
    scores.map((score) => clamp(expectedLevel(curve, score), ...range));
  const curveFor = (own: readonly WeightedExample[], scores: number[]): Curve =>
    scale === "levels"
      ? fitCurve(
          scores,
          own.map(({ target }) => target),
        )
      : null;
  const choices = (name: GroupName): boolean[] =>
    text.fit.terms.some(({ group }) => group === name) ? [false, true] : [false];
  const stretchVariance = (tracedWeight: number): number =>
    baseline.sd ** 2 * ((1 - tracedWeight) * text.stretchVariance + tracedWeight * (traced?.stretchVariance ?? 0));
  for (const has of choices("embedding").flatMap((embedding) =>
    choices("ratings").map((rated) => ({ embedding, rated })),
  )) {
    const onScale = (heldOut: HeldOut, step = 0): number => {
      const { rated, unrated } = heldOut.predictions[step] ?? heldOut.predictions.at(-1)!;
      return baseline.mean + baseline.sd * ((has.rated ? rated : unrated) - (has.embedding ? 0 : heldOut.embedding));
    };
    const textual = text.heldOut.map((heldOut) => onScale(heldOut));
    const textWeight = Number(beatsMean(cases, bounded(textual)));
    if (textWeight === 0) textual.fill(baseline.mean);
    const textCurve = textWeight > 0 ? curveFor(cases, textual) : null;
    const latest = bounded(textual, textCurve);
    let sd = textWeight > 0 ? errorSd(cases, latest) : baseline.sd;
    conditions.push({
      traces: 0,
      ...has,
      items: cases.length,
      sd,
      stretch_variance: stretchVariance(0),
      text: textWeight,
      traced: 0,
      curve: textCurve,
    });
    counts.forEach((count, step) => {
      const items = withTraces(count);
      const own = items.map((item) => cases[item]);
      const first = items.map((item) => textual[item]);
      const second = items.map((item) => onScale(tracedHeldOut.get(item)!, step));
      const weight = blend(own, first, second);
      const scores = first.map((value, at) => value + weight * (second[at] - value));
      if (!beatsMean(own, bounded(scores))) return;
      const curve = curveFor(own, scores);
      const blended = bounded(scores, curve);
      // Items with many traces may be a different kind, so each count is compared with the last on the same items.
      sd *=
        errorSd(own, blended) /
        errorSd(
          own,
          items.map((item) => latest[item]),
        );
      items.forEach((item, at) => (latest[item] = blended[at]));
      conditions.push({
        traces: count,
        ...has,
        items: items.length,
        sd,
        stretch_variance: stretchVariance(weight),
        text: textWeight * (1 - weight),
        traced: weight,
        curve,
      });
    });
    cases.forEach(({ features }, item) => {
      if (!has.embedding || features.embedding) predictions[item] = latest[item];
    });
  }
  return { text: text.fit, traced: traced?.fit ?? null, conditions, predictions };
}
