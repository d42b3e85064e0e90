import { copyFile, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { parse } from "smol-toml";
import type { WorkerManifest } from "../src/cli/workerd/config.ts";

interface WranglerConfig {
  name: string;
  main: string;
  compatibility_date: string;
  compatibility_flags?: string[];
  durable_objects?: { bindings: { name: string; class_name: string }[] };
}

/** Leaves imports of WebAssembly, ONNX and data files to workerd, as wrangler does, and notes their paths by name. */
function binaryModules(paths: Map<string, string>): Plugin {
  return {
    name: "binary modules",
    setup: (bundler) =>
      bundler.onResolve({ filter: /\.(wasm|onnx|bin)$/ }, ({ path, resolveDir }) => {
        paths.set(basename(path), resolve(resolveDir, path));
        return { path: `./${basename(path)}`, external: true };
      }),
  };
}

/** Bundles the Worker that a wrangler file describes into `folder`, with the manifest that workerd is started from. */
export async function bundleWorker(wranglerFile: string, folder: string, main?: string): Promise<void> {
  const config = parse(await readFile(wranglerFile, "utf8")) as unknown as WranglerConfig;
  const binaries = new Map<string, string>();
  await build({
    entryPoints: [main ?? resolve(dirname(wranglerFile), config.main)],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    plugins: [binaryModules(binaries)],
    logLevel: "warning",
  });
  const manifest: WorkerManifest = {
    name: config.name,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags ?? [],
    modules: [{ name: "worker.js", type: "esModule" }],
    objects: (config.durable_objects?.bindings ?? []).map(({ name, class_name }) => ({ name, className: class_name })),
  };
  for (const [name, path] of binaries) {
    await copyFile(path, join(folder, name));
    manifest.modules.push({ name, type: name.endsWith(".wasm") ? "wasm" : "data" });
  }
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
}
