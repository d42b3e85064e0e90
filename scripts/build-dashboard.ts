/** Bundles the dashboard into the one file that the API Worker imports. Wrangler runs this before it deploys. */
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

// The file readers and the typesetter are chunks of their own, which are loaded when first needed.
const { outputFiles } = await build({
  entryPoints: ["src/dashboard/main.tsx", "src/dashboard/styles/all.css", "src/dashboard/icon.svg"],
  entryNames: "[name]-[hash]",
  loader: { ".svg": "copy", ".woff2": "dataurl" },
  outdir: "assets",
  write: false,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
  logLevel: "warning",
});
const assets = outputFiles.map(({ path, text }) => [`assets/${basename(path)}`, text]);
const page = (await readFile("src/dashboard/index.html", "utf8")).replace(
  /assets\/(\w+)\.\w+/g,
  (_, entry: string) => assets.find(([name]) => name.startsWith(`assets/${entry}-`))![0],
);

await mkdir("dist/api", { recursive: true });
await writeFile("dist/api/dashboard.bin", JSON.stringify([["index.html", page], ...assets]));
