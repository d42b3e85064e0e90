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
