import type { Settings } from "../../../records/settings.ts";
import type { Env } from "../../env.ts";
import { Problem } from "../../../api/problem.ts";

const DEFAULT_CEILING = 100_000_000;

/** The most that any bank may spend in a day. The endpoint's bill is the operator's, so no key can raise it. */
export function tokenCeiling({ ITEMWISE_MAX_DAILY_TOKENS: given = "" }: Env): number {
  if (given === "") return DEFAULT_CEILING;
  // A ceiling that cannot be read allows nothing.
  return /^\d+$/.test(String(given).trim()) ? Number(given) : 0;
}

export function checkDailyTokens(env: Env, { daily_tokens = 0 }: Partial<Settings>): void {
  const ceiling = tokenCeiling(env);
  if (daily_tokens <= ceiling) return;
  const fix = "Its operator can set ITEMWISE_MAX_DAILY_TOKENS to a larger whole number.";
  throw new Problem(422, `daily_tokens: this server allows a bank at most ${ceiling}. ${fix}`);
}
