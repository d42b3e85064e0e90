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
