import { defineConfig } from "vitest/config";

/** Suites that need a program besides Node. Each has its own `npm run test:NAME`. */
const EXTRA_SUITES = ["kafka", "models", "browser", "package"];
const timeouts = { testTimeout: 120_000, hookTimeout: 300_000 };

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
          ...timeouts,
        },
      },
      ...EXTRA_SUITES.map((name) => ({ test: { name, include: [`tests/${name}/**/*.test.ts`], ...timeouts } })),
    ],
  },
});
