const CHARACTERS_PER_TOKEN = 3;

/** For a prompt yet to be sent, or a server that reports no usage. It errs high for English. */
export function estimatedTokens(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}
