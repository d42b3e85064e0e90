/** Exponential back-off: the wait before another try, which doubles with each `earlier` failure in a row, up to a ceiling. */
export function backOff(earlier: number, firstMs: number, longestMs = Infinity): number {
  return Math.min(firstMs * 2 ** earlier, longestMs);
}
