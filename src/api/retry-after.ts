/** How long a `Retry-After` header, which is a number of seconds or a date, asks to wait. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const header = headers.get("retry-after");
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * 1000;
  return Number.isFinite(wait) ? Math.max(wait, 0) : undefined;
}
