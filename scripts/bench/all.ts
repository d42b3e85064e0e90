/** Runs the benchmarks one after another: npm run bench -- DATA [NAME...]. Without names, all but the soak. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";

/** These take a size as their argument, and no data. */
const SIZED = ["formats", "soak"];

const [data, ...wanted] = process.argv.slice(2);
const names = readdirSync("scripts/bench").flatMap((file) =>
  file.endsWith(".ts") && file !== "all.ts" ? file.slice(0, -3) : [],
);
if (!data || !existsSync(data) || wanted.some((name) => !names.includes(name))) {
  console.error(
    `Usage: npm run bench -- DATA [NAME...]\nDATA is the folder of data sets. The names are ${names.join(", ")}.`,
  );
  process.exit(2);
}

for (const name of wanted.length > 0 ? wanted : names.filter((name) => name !== "soak")) {
  console.log(`\n## ${name}\n`);
  const { status } = spawnSync(
    process.execPath,
    ["--import", "tsx", `scripts/bench/${name}.ts`, ...(SIZED.includes(name) ? [] : [data])],
    { stdio: "inherit" },
  );
  if (status !== 0) process.exitCode = 1;
}
