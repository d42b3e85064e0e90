/**
 * Variants of one template share an effect on difficulty. In units of its prior's sd, a variant lies at z = u + e from its
 * prior's mean, where the family's u is N(0, ρ) and e is N(0, 1 − ρ). The bank learns the share ρ.
 */
import type { Belief } from "../../maths/gaussian.ts";
import { sum } from "../../maths/statistics.ts";
import { dot } from "../../maths/vectors.ts";

export interface FamilyPriors {
  share: number;
  /** By family, the mean and variance of its effect u. */
  effects: Record<number, [mean: number, variance: number]>;
}

/** The effects are stored in one row. Families past this many are not pooled. */
const MOST_FAMILIES = 20_000;
const SHARES = Array.from({ length: 19 }, (_, at) => (at + 1) / 20);

/** The prior of a variant, given what its family has shown. */
export function withFamily(prior: Belief, family: number | undefined, families: FamilyPriors | undefined): Belief {
  const effect = family === undefined ? undefined : families?.effects[family];
  if (!effect) return prior;
  return { mean: prior.mean + prior.sd * effect[0], sd: prior.sd * Math.sqrt(1 - families!.share + effect[1]) };
}

/** One pass over the variants of which something is known: a one-way random-effects model. */
export class FamilyEvidence {
  private readonly variants = new Map<number, { z: number; variance: number }[]>();

  /** `found` is the difficulty by the variant's own evidence alone, and `prior` leaves its family out. */
  count(family: number, found: Belief, prior: Belief): void {
    if (!this.variants.has(family) && this.variants.size < MOST_FAMILIES) this.variants.set(family, []);
    this.variants.get(family)?.push({ z: (found.mean - prior.mean) / prior.sd, variance: (found.sd / prior.sd) ** 2 });
  }

  /** ρ is its posterior mean under a Beta(2, 2) prior. Undefined in a bank without families. */
  findings(): FamilyPriors | undefined {
    if (this.variants.size === 0) return undefined;
    const families = [...this.variants.keys()];
    const logs = SHARES.map(
      (share) => Math.log(share * (1 - share)) + sum(families.map((family) => this.fit(family, share).logLikelihood)),
    );
    const top = Math.max(...logs);
    const weights = logs.map((log) => Math.exp(log - top));
    const share = dot(weights, SHARES) / sum(weights);
    const effects: FamilyPriors["effects"] = {};
    for (const family of families) {
      const { mean, variance } = this.fit(family, share);
      effects[family] = [Math.round(1000 * mean) / 1000, Math.round(1000 * variance) / 1000];
    }
    return { share, effects };
  }

  /** With weights w = 1 / (1 − ρ + a variant's error variance), u has precision 1/ρ + Σw and mean Σw·z over that. */
  private fit(family: number, share: number): { mean: number; variance: number; logLikelihood: number } {
    let [precision, pull, deviance] = [1 / share, 0, 0];
    for (const { z, variance } of this.variants.get(family)!) {
      const weight = 1 / (1 - share + variance);
      precision += weight;
      pull += weight * z;
      deviance += weight * z * z - Math.log(weight);
    }
    const mean = pull / precision;
    return {
      mean,
      variance: 1 / precision,
      logLikelihood: -(deviance - mean * pull + Math.log(share * precision)) / 2,
    };
  }
}
