import { defineConfig } from "vitest/config";

/** Long statistical studies, and suites that need a program besides Node. Each has its own `npm run test:NAME`. */
const EXTRA_SUITES = ["studies", "kafka", "models", "browser", "package"];
/** Tests wait for events. These limits only end one that hangs, so they are long enough for a very busy machine. */
const limits = { testTimeout: 120_000, hookTimeout: 300_000, expect: { poll: { timeout: 100_000, interval: 25 } } };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "main",
          // This suite downloads nothing.
          env: { ITEMWISE_EMBEDDER: "off" },
          include: ["tests/**/*.test.ts"],
          exclude: EXTRA_SUITES.map((name) => `tests/${name}/**`),
          ...limits,
        },
      },
      ...EXTRA_SUITES.map((name) => ({ test: { name, include: [`tests/${name}/**/*.test.ts`], ...limits } })),
    ],
  },
});
