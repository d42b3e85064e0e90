import { spawnSync } from "node:child_process";

/** Enough for thousands of banks in use at once. */
const AMPLE = 65_536;

/** The limit on open files that workerd will inherit, unless it is ample. Node has already raised it as far as it may. */
export function lowFileLimit(): number | undefined {
  const limit = parseInt(spawnSync("/bin/sh", ["-c", "ulimit -n"], { encoding: "utf8" }).stdout);
  return limit < AMPLE ? limit : undefined;
}
