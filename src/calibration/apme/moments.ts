import { psi, sampleSd } from "./efficiency.ts";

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
