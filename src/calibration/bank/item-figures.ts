import type { Belief } from "../../maths/gaussian.ts";

/** What is known of an item, on the bank's scale. */
export interface ItemFigures {
  difficulty: Belief;
  discrimination: number;
  guessing: number;
  responses: number;
  /** Whether its responses have settled its success rate. */
  measured: boolean;
  prior: Belief;
  /** What the scores alone say of the difficulty, without prior or times. */
  evidence: Belief | null;
  apme: { mean: number; sd: number; psi: number | null } | null;
  /** The median time of a learner of average speed. */
  timeMs: number | null;
  /** By slot. */
  options: { count: number; meanAbility: number | null }[];
}
