export const REASONER_DEFAULTS = {
  maxTokens: 8192,
  timeoutMs: 120_000,
  attempts: 6,
  concurrency: 8,
  /** For one run of a command. */
  tokenBudget: 10_000_000,
} as const;

export const REASONER_LIMITS = { maxTokens: 100_000, timeoutSeconds: 3600 } as const;
