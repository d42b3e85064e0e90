/** What a request to a reasoning model may cost, and the ways in which it can fail. */
/**
 * Why a request to a reasoning model failed.
 * - `busy`: the same request may succeed later.
 * - `slow`: it ran out of time. The model may have gone on working, so each attempt is paid for.
 * - `item`: the endpoint refused this request, but may take others.
 * - `setup`: no request will succeed until the address, key or model is put right.
 * - `budget`: no tokens are left.
 */
export type Fault = "busy" | "slow" | "item" | "setup" | "budget";

/** A request that runs out of time is sent so many times in all. */
export const SLOW_ATTEMPTS = 3;

const CHARACTERS_PER_TOKEN = 3;
/** What a chat template adds to a prompt, at most. */
const TEMPLATE_TOKENS = 100;

/** For a prompt yet to be sent, or a server that reports no usage. It errs high for English. */
export function estimatedTokens(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}

/** What is set aside for a request: its prompt, and the longest reply that it allows. */
export function reservedTokens({ prompt, maxTokens }: { prompt: string; maxTokens: number }): number {
  return estimatedTokens(prompt.length) + TEMPLATE_TOKENS + maxTokens;
}
