// Lets `npm start` and `npm test` work on a fresh clone. Plain JavaScript, as nothing is installed yet when it runs.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

execSync(existsSync("node_modules/.bin/tsx") ? "npm run --silent build" : "npm ci --include=dev", { stdio: "inherit" });
