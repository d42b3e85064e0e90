import { join } from "node:path";
import * as Plot from "@observablehq/plot";
import type { Arm } from "../../calibration/apme/arms.ts";
import type { BanditStudy } from "../../calibration/apme/bandit.ts";
import { writeSvg } from "../svg.ts";

const LINES_NAMED = 3;
const BLUE = "#2459c4";

/** The paper's three panels, and its comparison of learned and actual chances. */
export async function writeFigures(folder: string, arms: Arm[], chances: number[], study: BanditStudy): Promise<void> {
  const x = { label: "Step" };
  await writeSvg(join(folder, "average-reward.svg"), {
    x,
    y: { label: "Average reward (dashed: the best arm's chance)", zero: true, grid: true },
    marginLeft: 50,
    marks: [
      Plot.ruleY([Math.max(...chances)], { strokeDasharray: "4" }),
      Plot.line(study.course, { x: "step", y: "averageReward", stroke: BLUE }),
    ],
  });

  const pulls = study.course.flatMap(({ step, pulls }) => arms.map(({ id }, arm) => ({ step, id, pulls: pulls[arm] })));
  const leaders = pulls
    .slice(-arms.length)
    .sort((first, second) => second.pulls - first.pulls)
    .slice(0, LINES_NAMED);
  await writeSvg(join(folder, "arm-selections.svg"), {
    x,
    y: { label: "Cumulative selections", grid: true },
    marginLeft: 50,
    marginRight: 100,
    marks: [
      Plot.line(pulls, { x: "step", y: "pulls", stroke: "id" }),
      Plot.text(leaders, { x: "step", y: "pulls", text: "id", fill: "id", textAnchor: "start", dx: 4 }),
    ],
  });

  const shares = arms.flatMap(({ id, marks, responses }) =>
    [...marks].map(([given, count]) => ({ id, given, share: count / responses })),
  );
  const bar = { y: "id", x: "share", z: "given", order: "z" } as const;
  await writeSvg(join(folder, "marks.svg"), {
    x: { label: "Responses (%), by the marks that they got", percent: true },
    y: { label: null, type: "band", domain: arms.map(({ id }) => id) },
    color: { type: "linear", range: ["#f3c9a5", "#9dbcf5"], interpolate: "rgb" },
    marginLeft: 100,
    marks: [
      Plot.barX(shares, { ...bar, fill: "given", stroke: "white" }),
      Plot.text(
        shares,
        Plot.stackX({ ...bar, text: ({ given, share }) => (share > 0.04 ? String(Number(given.toFixed(2))) : "") }),
      ),
    ],
  });

  const ends = [Math.min(...chances), Math.max(...chances)];
  await writeSvg(join(folder, "learned.svg"), {
    x: { label: "Actual chance of reward" },
    y: { label: "Learned chance", grid: true },
    marginLeft: 50,
    marks: [
      Plot.line(ends, { x: ends, y: ends, strokeDasharray: "4" }),
      Plot.dot(chances, { x: chances, y: study.learned, fill: BLUE }),
    ],
  });
}
