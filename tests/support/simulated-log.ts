import { randomLcg } from "d3-random";
import { simulatedLog as simulatedColumns } from "../../src/simulation/simulated-log.ts";

/** A fixed test that every learner sits, as responses for the API, with its items' true parameters. */
export function simulatedLog(learners: number, items: number, seed = 1) {
  const { columns, items: parameters } = simulatedColumns({ learners, items, slopeSpread: 0.25 }, randomLcg(seed));
  return {
    truth: parameters.map(({ a, b }, item) => ({ id: `i${item}`, a, b })),
    responses: Array.from(columns.score, (score, at) => ({
      id: "1",
      learner: `u${columns.learner[at]}`,
      item: `i${columns.item[at]}`,
      score,
    })),
  };
}
