import { join } from "node:path";
import * as Plot from "@observablehq/plot";
import { EPISODES } from "../../coldstart/episodes/episode.ts";
import type { LevelContrasts } from "../../coldstart/evaluation/level-contrasts.ts";
import { levelSchema } from "../../records/item.ts";
import { writeSvg, type ChartOptions } from "../svg.ts";

/** Epi2Diff's three views of difficulty, with a row for each solver profile. Gives the files' paths. */
export async function writeContrastPlots(
  folder: string,
  { lengths, episodes, transitions }: LevelContrasts,
): Promise<string[]> {
  const rows = new Set(lengths.map(({ profile }) => profile)).size;
  const frame = (rowHeight: number): ChartOptions => ({
    width: 960,
    height: 110 + rows * rowHeight,
    marginLeft: 80,
    marginRight: 70,
    marginBottom: 70,
    fx: { label: null },
    fy: { label: null },
  });
  const cells = { x: "to", y: "from", fx: "contrast", fy: "profile" };
  const charts: Record<string, ChartOptions> = {
    lengths: {
      ...frame(130),
      x: { domain: levelSchema.options, label: null },
      y: { label: "mean tokens", grid: true },
      marks: [Plot.barY(lengths, { x: "level", y: "tokens", fx: "part", fy: "profile", fill: "steelblue" })],
    },
    episodes: {
      ...frame(130),
      x: { domain: EPISODES, label: null, tickRotate: -45 },
      y: { label: "difference in share of tokens", grid: true },
      marks: [
        Plot.barY(episodes, {
          x: "episode",
          y: "difference",
          fx: "contrast",
          fy: "profile",
          fill: ({ difference }) => (difference > 0 ? "firebrick" : "steelblue"),
        }),
        Plot.ruleY([0]),
      ],
    },
    transitions: {
      ...frame(220),
      x: { domain: EPISODES, label: "to (difference in mean count)", tickRotate: -45 },
      y: { domain: EPISODES, label: "from" },
      color: { type: "diverging-sqrt", scheme: "BuRd" },
      marks: [
        Plot.cell(transitions, { ...cells, fill: "difference", fillOpacity: 0.6 }),
        Plot.text(transitions, {
          ...cells,
          text: ({ difference }) => (Math.abs(difference) < 0.05 ? "" : difference.toFixed(1)),
        }),
      ],
    },
  };
  const paths = Object.keys(charts).map((name) => join(folder, `${name}.svg`));
  await Promise.all(Object.values(charts).map((chart, at) => writeSvg(paths[at], chart)));
  return paths;
}
