import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { parse } from "smol-toml";
import type { WorkerManifest } from "../src/cli/workerd/config.ts";

interface WranglerConfig {
  name: string;
  main: string;
  compatibility_date: string;
  compatibility_flags?: string[];
  durable_objects?: { bindings: { name: string; class_name: string }[] };
}

/** Bundles the Worker that a wrangler file describes into `folder`, with the manifest that workerd is started from. */
export async function bundleWorker(wranglerFile: string, folder: string, main?: string): Promise<void> {
  const config = parse(await readFile(wranglerFile, "utf8")) as unknown as WranglerConfig;
  await build({
    entryPoints: [main ?? resolve(dirname(wranglerFile), config.main)],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    logLevel: "warning",
  });
  const manifest: WorkerManifest = {
    name: config.name,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags ?? [],
    modules: [{ name: "worker.js", type: "esModule" }],
    objects: (config.durable_objects?.bindings ?? []).map(({ name, class_name }) => ({ name, className: class_name })),
  };
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
}
