import { efficiency, type ApmeStatistics, EfficiencyMoments } from "./efficiency.ts";

/** One response, or `count` responses that are alike. */
export interface Attempt {
  /** As awarded: negative under negative marking, and 0 if omitted. */
  marks: number;
  timeMs?: number;
  count: number;
}

export interface Paper {
  items: Map<string, Attempt[]>;
  /** The lowest marks that any item's scheme can give: 0 or less. */
  lowestMarks: number;
}

export interface Arm extends ApmeStatistics {
  id: string;
  responses: number;
  /** How many responses got each number of marks. */
  marks: Map<number, number>;
}

/**
 * Each item's statistics of η = α·(marks + modulator)/seconds. The modulator lifts the whole paper's lowest marks to 0,
 * so that its items stay on one scale. If any response is timed, the untimed are left out; if none is, each takes 1 s.
 */
export function armsOf({ items, lowestMarks }: Paper, alpha: number): { arms: Arm[]; timed: boolean; untimed: number } {
  const timed = [...items.values()].some((attempts) => attempts.some(({ timeMs = 0 }) => timeMs > 0));
  let untimed = 0;
  const arms = [...items].map(([id, attempts]): Arm => {
    const moments = new EfficiencyMoments();
    const counts = new Map<number, number>();
    for (const { marks, timeMs = 0, count } of attempts) {
      if (timed && timeMs <= 0) {
        untimed += count;
        continue;
      }
      moments.add(efficiency(marks - lowestMarks, timed ? timeMs : 1000, alpha), count);
      counts.set(marks, (counts.get(marks) ?? 0) + count);
    }
    return { id, responses: moments.count, ...moments.statistics(), marks: counts };
  });
  return { arms: arms.filter(({ responses }) => responses > 0), timed, untimed };
}
