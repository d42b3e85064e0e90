// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone. It is plain
// JavaScript, as nothing may be installed yet. `npx itemwise` runs it too, and must not rebuild under a running server.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const BUILT = "dist/.built";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Whether the installed packages differ from the lock file. It compares versions, as a checkout or a copy changes file times. */
function packagesDiffer() {
  return Object.entries(readJson("package-lock.json").packages).some(([folder, { version, optional, peer }]) => {
    if (folder === "") return false;
    const manifest = `${folder}/package.json`;
    return existsSync(manifest) ? readJson(manifest).version !== version : !optional && !peer;
  });
}

function stale() {
  const within = (folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`);
  const sources = [
    ...["src", "scripts", "models"].flatMap(within),
    ...readdirSync(".").filter((name) => /\.(json|toml)$/.test(name)),
  ];
  const builtAt = existsSync(BUILT) ? statSync(BUILT).mtimeMs : -1;
  return sources.some((source) => statSync(source).mtimeMs > builtAt);
}

// npm runs this script at the end of its own install, which must not set off another.
const justInstalled = ["ci", "install"].includes(process.env.npm_command ?? "");
if (!existsSync("node_modules/.bin/tsx") || (!justInstalled && packagesDiffer())) {
  console.error("Installing packages…");
  // Warnings would only be of Wrangler and Hono asking for Node 22, and neither runs on Node here.
  execSync("npm ci --include=dev --loglevel=error", { stdio: "inherit" });
}
if (stale()) {
  execSync("npm run --silent build", { stdio: ["ignore", 2, 2] });
  writeFileSync(BUILT, "");
}
