/** Can the surface of an item's text tell its difficulty? Correlations, a forest beside the mean, and a permutation test. */
import { mean, spearman } from "../../maths/statistics.ts";
import { normalCdf } from "../../maths/gaussian.ts";
import { shuffled, type Random } from "../../maths/random.ts";
import { STRUCTURE_NAMES } from "../features/structure.ts";
import { metricsOf, type Metrics } from "../predictors/metrics.ts";
import { forest } from "../predictors/trees/ensembles.ts";
import { sumOfTrees } from "../predictors/trees/tree.ts";
import { splits } from "./cross-validate.ts";

export interface AuditRow {
  /** The item's `structureFeatures`. */
  row: Float32Array;
  target: number;
  fold: number;
}

type Fit = Pick<Metrics, "r2" | "mae" | "spearman">;

export interface Audit {
  items: number;
  /** The Bonferroni threshold for p. */
  threshold: number;
  /** Null for a feature that never varies. */
  correlations: { feature: string; spearman: number | null; p: number | null; significant: boolean }[];
  training: Fit;
  forest: Fit;
  dummy: Fit;
  permutations: number;
  permutation_p: number;
  verdict: "none" | "weak" | "useful";
}

const ALPHA = 0.05;
/** The permutation test refits for every shuffle, so it uses smaller forests, on the true labels too. */
const TEST_TREES = 15;
const USEFUL_R2 = 0.05;

type Learn = (training: readonly AuditRow[]) => (row: Float32Array) => number;

const forestOf =
  (trees: number, random: Random): Learn =>
  (training) => {
    const targets = Float64Array.from(training, ({ target }) => target);
    const design = { rows: training.map(({ row }) => row), targets: [targets], weights: targets.map(() => 1) };
    const [grown] = forest(design, random, { trees, features: STRUCTURE_NAMES.length });
    return (row) => sumOfTrees(grown, row);
  };

const dummy: Learn = (training) => {
  const centre = mean(training.map(({ target }) => target));
  return () => centre;
};

function score(learn: Learn, parts: { training: readonly AuditRow[]; test: readonly AuditRow[] }[]): Fit {
  const {
    r2,
    mae,
    spearman: rank,
  } = metricsOf(
    parts.flatMap(({ training, test }) => {
      const judge = learn(training);
      return test.map(({ row, target }) => ({ target, mean: judge(row) }));
    }),
  );
  return { r2, mae, spearman: rank };
}

/** Two-sided, by Fisher's z with the variance 1.06/(n − 3) that Fieller, Hartley and Pearson give for ranks. */
const pValue = (rank: number, count: number): number =>
  2 * normalCdf(-Math.atanh(Math.min(Math.abs(rank), 1 - 1e-12)) * Math.sqrt((count - 3) / 1.06));

export function audit(
  rows: readonly AuditRow[],
  permutations: number,
  random: Random,
  onPermutation?: () => void,
): Audit {
  const targets = rows.map(({ target }) => target);
  const threshold = ALPHA / STRUCTURE_NAMES.length;
  const correlations = STRUCTURE_NAMES.map((feature, at) => {
    const rank = spearman(
      rows.map(({ row }) => row[at]),
      targets,
    );
    if (!Number.isFinite(rank)) return { feature, spearman: null, p: null, significant: false };
    const p = pValue(rank, rows.length);
    return { feature, spearman: rank, p, significant: p < threshold };
  });
  const statistic = (labels: number[]): number =>
    score(forestOf(TEST_TREES, random), splits(rows.map((one, at) => ({ ...one, target: labels[at] })))).spearman ?? 0;
  const observed = statistic(targets);
  let asHigh = 0;
  for (let run = 0; run < permutations; run++) {
    if (statistic(shuffled(targets, random)) >= observed) asHigh++;
    onPermutation?.();
  }
  const p = (asHigh + 1) / (permutations + 1);
  const heldOut = score(forestOf(100, random), splits(rows));
  return {
    items: rows.length,
    threshold,
    correlations,
    training: score(forestOf(100, random), [{ training: rows, test: rows }]),
    forest: heldOut,
    dummy: { ...score(dummy, splits(rows)), spearman: null },
    permutations,
    permutation_p: p,
    verdict: p >= ALPHA ? "none" : heldOut.r2 < USEFUL_R2 ? "weak" : "useful",
  };
}
