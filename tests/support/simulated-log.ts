import { randomLcg, randomNormal } from "d3-random";

/** A fixed test that every learner sits, from a 2PL whose true difficulties are returned with it. */
export function simulatedLog(learners: number, items: number, seed = 1) {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const truth = Array.from({ length: items }, (_, n) => ({ id: `i${n}`, a: Math.exp(0.25 * normal()), b: normal() }));
  const responses = Array.from({ length: learners }, (_, n) => {
    const ability = normal();
    return truth.map(({ id, a, b }) => ({
      id: "1",
      learner: `u${n}`,
      item: id,
      score: Number(random() < 1 / (1 + Math.exp(-a * (ability - b)))),
    }));
  }).flat();
  return { truth, responses };
}

export function rootMeanSquare(errors: number[]) {
  return Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
}
