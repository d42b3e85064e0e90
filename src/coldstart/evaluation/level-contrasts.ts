/** How traces differ between easy, medium and hard items, for each solver profile: the data of the paper's plots. */
import { levelSchema } from "../../records/item.ts";
import { EPISODES } from "../episodes/episode.ts";
import { episodeShares, lengths, meanVector, transitions, type Process } from "../features/process.ts";
import { levelOf } from "../predictors/conditions.ts";
import type { Example } from "../predictors/example.ts";
import type { Predictor } from "../predictors/model.ts";
import { cutsOf } from "../predictors/train.ts";

export interface LevelContrasts {
  lengths: { profile: string; level: string; part: string; tokens: number }[];
  /** Differences in the mean share of tokens, and in the mean count of each transition. */
  episodes: { profile: string; contrast: string; episode: string; difference: number }[];
  transitions: { profile: string; contrast: string; from: string; to: string; difference: number }[];
}

const LEVELS = levelSchema.options;
const PAIRS = [
  [1, 0],
  [2, 1],
  [2, 0],
];

/** Numbers are cut into thirds. */
export function levelContrasts(examples: readonly Example[], scale: Predictor["scale"]): LevelContrasts {
  const cuts = cutsOf(
    "numbers",
    examples.map(({ target }) => target),
    [],
  );
  const traces = examples.flatMap(({ features, target }) =>
    features.traces.map((trace) => ({ trace, level: scale === "levels" ? target : levelOf(cuts, target) })),
  );
  const result: LevelContrasts = { lengths: [], episodes: [], transitions: [] };
  for (const name of new Set(traces.map(({ trace }) => trace.profile))) {
    const profile = name || "unnamed";
    const byLevel = LEVELS.map((_, level) => traces.filter((one) => one.trace.profile === name && one.level === level));
    const means = (level: number, read: (trace: Process) => number[]): number[] =>
      byLevel[level].length > 0 ? [...meanVector(byLevel[level].map(({ trace }) => read(trace)))] : [];
    LEVELS.forEach((level, index) => {
      means(index, lengths).forEach((tokens, at) =>
        result.lengths.push({ profile, level, part: ["total", "think", "answer"][at], tokens }),
      );
    });
    for (const [higher, lower] of PAIRS.filter((pair) => pair.every((level) => byLevel[level].length > 0))) {
      const contrast = `${LEVELS[higher]} − ${LEVELS[lower]}`;
      const differences = (read: (trace: Process) => number[]): number[] => {
        const base = means(lower, read);
        return means(higher, read).map((value, at) => value - base[at]);
      };
      differences(episodeShares).forEach((difference, at) =>
        result.episodes.push({ profile, contrast, episode: EPISODES[at], difference }),
      );
      differences(transitions).forEach((difference, at) => {
        const [from, to] = [EPISODES[Math.floor(at / EPISODES.length)], EPISODES[at % EPISODES.length]];
        result.transitions.push({ profile, contrast, from, to, difference });
      });
    }
  }
  return result;
}
