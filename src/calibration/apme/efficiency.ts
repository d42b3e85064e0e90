/** APME's efficiency, η = α·marks/time, in marks a second. `marks` are the modulated ones, which are never negative. */
export function efficiency(marks: number, timeMs: number, alpha = 1): number {
  return (alpha * marks * 1000) / timeMs;
}

/** APME's derived performance, ψ = mean(η)/sd(η): the inverse coefficient of variation. Without spread it is 0. */
export function psi(mean: number, sd: number): number {
  return sd > 0 ? mean / sd : 0;
}

/** The sample sd of `count` values whose squared deviations from their mean sum to `squares`. */
export function sampleSd(squares: number, count: number): number {
  return count > 1 ? Math.sqrt(Math.max(0, squares) / (count - 1)) : 0;
}

export interface ApmeStatistics {
  mean: number;
  sd: number;
  /** Null where η does not vary. */
  psi: number | null;
}

/** The running mean and spread of an item's efficiencies, by Welford's method. */
export class EfficiencyMoments {
  count = 0;
  private mean = 0;
  private squares = 0;

  /** Adds `times` responses with this η. */
  add(eta: number, times = 1): void {
    if (times === 0) return;
    const gap = eta - this.mean;
    this.count += times;
    this.mean += gap * (times / this.count);
    this.squares += times * gap * (eta - this.mean);
  }

  statistics(): ApmeStatistics {
    const sd = sampleSd(this.squares, this.count);
    return { mean: this.mean, sd, psi: sd > 0 ? psi(this.mean, sd) : null };
  }
}
