import * as Plot from "@observablehq/plot";
import type { ItemParameters } from "../../../calibration/batch/fit.ts";
import { type AbilityGroup, expectedScore } from "../../../calibration/batch/item-analysis.ts";
import type { Belief } from "../../../maths/gaussian.ts";
import { clamp } from "../../../maths/clamp.ts";
import { renderSvg } from "../../svg.ts";
import type { Calibration } from "../calibration.ts";

const MODEL = "var(--model)";
const SEEN = "var(--seen)";
const WIDE = { width: 520, height: 240, marginTop: 28, marginBottom: 36 };

const span = ({ mean, sd }: Belief, sds: number): [number, number] => [mean - sds * sd, mean + sds * sd];
const along = ([from, to]: [number, number]): number[] =>
  Array.from({ length: 31 }, (_, step) => from + ((to - from) * step) / 30);

/** Learners above the axis and items below it, each as a share. Those beyond the axis are drawn at its ends. */
export function scaleChart({ scores, items, population }: Calibration): string {
  const [low, high] = span(population, 5);
  const width = (high - low) / 40;
  const bars = (values: number[], sign: number, fill: string): Plot.Markish => {
    const shares = Array.from({ length: 40 }, () => 0);
    for (const value of values) shares[clamp(Math.floor((value - low) / width), 0, 39)] += (100 * sign) / values.length;
    const x1 = shares.map((_, bin) => low + bin * width);
    return Plot.rectY(shares, { x1, x2: x1.map((x) => x + width), y: shares, fill, insetRight: 1 });
  };
  return renderSvg({
    ...WIDE,
    x: { label: "Ability and difficulty (logits)" },
    y: { label: "% of learners (above) and of items (below)", labelArrow: false, tickFormat: Math.abs, grid: true },
    marks: [
      bars(
        scores.map(({ ability }) => ability.mean),
        1,
        SEEN,
      ),
      bars(
        items.map(({ difficulty }) => difficulty.mean),
        -1,
        MODEL,
      ),
      Plot.ruleY([0]),
    ],
  });
}

/** The standard error of scores, for a sample of the learners. */
export function precisionChart({ scores }: Calibration): string {
  const stride = Math.ceil(scores.length / 1000);
  const abilities = scores.filter((_, index) => index % stride === 0).map(({ ability }) => ability);
  return renderSvg({
    ...WIDE,
    x: { label: "Score (logits)" },
    y: { label: "Standard error", zero: true, grid: true, nice: true },
    marks: [Plot.dot(abilities, { x: "mean", y: "sd", r: 2, fill: SEEN, fillOpacity: 0.5 })],
  });
}

export function curveChart(item: ItemParameters, groups: AbilityGroup[], population: Belief): string {
  const domain = span(population, 3);
  const error = ({ expected, learners }: AbilityGroup): number => 2 * Math.sqrt((expected * (1 - expected)) / learners);
  return renderSvg({
    width: 320,
    height: 170,
    marginBottom: 32,
    marginLeft: 32,
    x: { domain, label: "Ability", ticks: 6, clamp: true },
    y: { domain: [0, 1], label: "Mean score", ticks: 2, grid: true, clamp: true },
    marks: [
      Plot.line(along(domain), {
        x: (ability) => ability,
        y: (ability: number) => expectedScore(item, ability),
        stroke: MODEL,
        strokeWidth: 2,
      }),
      Plot.ruleX(groups, {
        x: "ability",
        y1: (group: AbilityGroup) => group.observed - error(group),
        y2: (group: AbilityGroup) => group.observed + error(group),
        stroke: SEEN,
      }),
      Plot.dot(groups, { x: "ability", y: "observed", r: 3, fill: SEEN }),
    ],
  });
}
