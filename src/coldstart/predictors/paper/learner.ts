/** Epi2Diff's three learners, and its choice among them. */
import { randomLcg } from "d3-random";
import * as z from "zod";
import { softmax, type Design } from "../design.ts";
import { fitLinear, linearSchema, linearScores } from "../linear.ts";
import { boost, forest } from "../trees/ensembles.ts";
import { sumOfTrees, treeSchema } from "../trees/tree.ts";
import type { LearnerName } from "../../choices.ts";

export const learnerSchema = z.discriminatedUnion("name", [
  z.object({ name: z.literal("linear"), linear: linearSchema }),
  z.object({ name: z.enum(["forest", "boosted"]), trees: z.array(z.array(treeSchema)).min(1).max(3) }),
]);
export type Learner = z.infer<typeof learnerSchema>;

export type Candidate = { name: "linear"; penalty: number } | { name: "forest" | "boosted" };

const CANDIDATES: Candidate[] = [
  ...[30, 300, 3000].map((penalty) => ({ name: "linear" as const, penalty })),
  { name: "forest" },
  { name: "boosted" },
];

export function fitLearner(design: Design, candidate: Candidate): Learner {
  if (candidate.name === "linear") return { name: "linear", linear: fitLinear(design, candidate.penalty) };
  return { name: candidate.name, trees: candidate.name === "forest" ? forest(design, randomLcg(0.5)) : boost(design) };
}

/** A number, or for classes the expected level, p(medium) + 2·p(hard), and the likeliest one. */
export function learnerOutput(learner: Learner, row: Float32Array): { mean: number; level?: number } {
  const scores =
    learner.name === "linear"
      ? linearScores(learner.linear, row)
      : learner.trees.map((trees) => sumOfTrees(trees, row));
  if (scores.length === 1) return { mean: scores[0] };
  const shares = learner.name === "forest" ? scores : softmax(scores);
  const total = Math.max(
    1e-9,
    shares.reduce((sum, share) => sum + share),
  );
  const mean = shares.reduce((sum, share, level) => sum + (level * share) / total, 0);
  return { mean, level: shares.indexOf(Math.max(...shares)) };
}

export function subset({ rows, targets, weights }: Design, keep: (item: number) => boolean): Design {
  const kept = (_: unknown, item: number): boolean => keep(item);
  return {
    rows: rows.filter(kept),
    targets: targets.map((column) => column.filter(kept)),
    weights: weights.filter(kept),
  };
}

/** The candidate that does best on the validation items when fitted on the rest: by accuracy, or by squared error. */
export function chooseCandidate(design: Design, validates: (item: number) => boolean, only?: LearnerName): Candidate {
  const candidates = CANDIDATES.filter(({ name }) => name === (only ?? name));
  const training = subset(design, (item) => !validates(item));
  if (candidates.length === 1 || training.rows.length === 0) return candidates[0];
  const { rows, targets, weights } = subset(design, validates);
  const losses = candidates.map((candidate) => {
    const learner = fitLearner(training, candidate);
    return rows.reduce((sum, row, item) => {
      const { mean, level } = learnerOutput(learner, row);
      return sum + weights[item] * (level === undefined ? (mean - targets[0][item]) ** 2 : 1 - targets[level][item]);
    }, 0);
  });
  return candidates[losses.indexOf(Math.min(...losses))];
}
