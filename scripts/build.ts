/** Bundles the package into dist/. */
import { execSync } from "node:child_process";
import { rm } from "node:fs/promises";
import { build, type BuildOptions } from "esbuild";
import { bundleWorker } from "./bundle-worker.ts";

const FOR_NODE: BuildOptions = {
  bundle: true,
  // It writes constants into the loops that use them. A bundle would otherwise hold them in variables.
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

await rm("dist", { recursive: true, force: true });

// Each command is a chunk of its own, loaded when it runs, so that start-up pays only for what it uses.
await build({
  ...FOR_NODE,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/cli",
  splitting: true,
  external: ["workerd", "onnxruntime-web", "kafkajs"],
  banner: { js: 'import { createRequire as cr } from "node:module"; const require = cr(import.meta.url);' },
});

// One file, as its digest is the key of the results that it caches.
await build({
  ...FOR_NODE,
  entryPoints: ["src/cli/predictors/thread.ts"],
  outfile: "dist/cli/predictor-thread.js",
  external: ["onnxruntime-web"],
});

await import("./build-dashboard.ts");
await bundleWorker("wrangler.toml", "dist/api");
await bundleWorker("wrangler.inference.toml", "dist/inference");
await bundleWorker("wrangler.training.toml", "dist/training");

// Each is one file with no imports, so that a page can load it as it is.
await build({
  entryPoints: ["src/client/index.ts", "src/core/index.ts"],
  outdir: "dist",
  outbase: "src",
  target: "es2023",
  bundle: true,
  format: "esm",
  platform: "neutral",
  mainFields: ["module", "main"],
  logLevel: "warning",
});
execSync("tsc -p src/client", { stdio: "inherit" });
