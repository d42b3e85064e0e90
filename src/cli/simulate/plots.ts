import { join } from "node:path";
import * as Plot from "@observablehq/plot";
import type { Accuracy } from "../../simulation/closed-loop/accuracy.ts";
import type { Scenario } from "../../simulation/closed-loop/scenario.ts";
import type { Study } from "../../simulation/closed-loop/study.ts";
import { type ChartOptions, writeSvg } from "../svg.ts";

interface Point {
  name: string;
  x: number;
  y: number;
}

/** A line for each method, with a key in the right margin. A method keeps its colour from chart to chart. */
function lines({ methods }: Study, all: Point[], x: Plot.ScaleOptions, label: string, goal?: number): ChartOptions {
  const points = all.filter(({ y }) => Number.isFinite(y));
  const names = [...new Set(points.map(({ name }) => name))];
  return {
    width: 760,
    marginRight: 130,
    marginTop: 30,
    x,
    y: { label, grid: true },
    color: { domain: methods.map(({ name }) => name) },
    marks: [
      goal === undefined ? null : Plot.ruleY([goal], { strokeDasharray: "4 4" }),
      Plot.line(points, { x: "x", y: "y", stroke: "name" }),
      ...names.map((name, index) =>
        Plot.text([name], { frameAnchor: "top-right", textAnchor: "start", dx: 12, dy: 16 * index, fill: () => name }),
      ),
    ],
  };
}

/** Writes a study's charts, and returns their paths. */
export async function writePlots(folder: string, scenario: Scenario, study: Study): Promise<string[]> {
  const overTime = (figure: keyof Accuracy, label: string, goal?: number): ChartOptions => {
    const points = study.methods.flatMap(({ name, curve }) =>
      curve.map((point) => ({ name, x: point.responsesPerItem, y: point[figure] })),
    );
    return lines(study, points, { type: "log", label: "Responses per item" }, label, goal);
  };
  const exposures = study.methods.flatMap(({ name, loop }) => {
    const shares = loop?.exposure.toSorted((one, other) => other - one) ?? [];
    const stride = Math.ceil(shares.length / 1000);
    return shares.map((y, rank) => ({ name, x: rank + 1, y })).filter((_, rank) => rank % stride === 0);
  });
  const cap = scenario.settings.max_exposure < 1 ? scenario.settings.max_exposure : 0;
  const charts: Record<string, ChartOptions> = {
    ...(!scenario.calibrated && {
      error: overTime("rmse", "Item error (RMSE, logits)", 0),
      correlation: overTime("correlation", "Correlation with true difficulty"),
      slope: overTime("slope", "Slope of estimated on true difficulty", 1),
      coverage: overTime("coverage", "Share of 90% intervals that hold the truth", 0.9),
    }),
    exposure: lines(study, exposures, { label: "Items, most served first" }, "Share of visits", cap),
  };
  const paths = Object.keys(charts).map((name) => join(folder, `${name}.svg`));
  await Promise.all(Object.values(charts).map((chart, index) => writeSvg(paths[index], chart)));
  return paths;
}
