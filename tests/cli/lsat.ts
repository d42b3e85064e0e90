/** How many of 1,000 people gave each pattern from 00000 to 11111 on LSAT sections 6 and 7 (Bock and Lieberman 1970). */
export const LSAT6 = [
  3, 6, 2, 11, 1, 1, 3, 4, 1, 8, 0, 16, 0, 3, 2, 15, 10, 29, 14, 81, 3, 28, 15, 80, 16, 56, 21, 173, 11, 61, 28, 298,
];
export const LSAT7 = [
  12, 19, 1, 7, 3, 19, 3, 17, 10, 5, 3, 7, 7, 23, 8, 28, 7, 39, 11, 34, 14, 51, 15, 90, 6, 25, 7, 35, 18, 136, 32, 308,
];

export function lsatCsv(counts: number[]) {
  const patterns = counts.flatMap((count, pattern) => Array<number>(count).fill(pattern));
  const rows = patterns.flatMap((pattern, learner) =>
    [1, 2, 3, 4, 5].map((item) => `p${learner},i${item},${(pattern >> (5 - item)) & 1}\n`),
  );
  return `learner,item,score\n${rows.join("")}`;
}
