import { spawn, spawnSync, type ChildProcess, type IOType } from "node:child_process";
import type { Writable } from "node:stream";

/** Leaves a watcher on descriptor 4, and only then becomes the program. A line dismisses the watcher; without one it kills. */
const WATCHED = `(trap '' HUP INT TERM; read -r _ <&4 || kill -9 $$) >/dev/null 2>&1 3>&- & exec "$@" 4>&-`;

/**
 * Starts a program that ends when this process does, even by SIGKILL and at any moment: an orphaned workerd would keep the
 * port and the data. Windows sees to that itself.
 */
export function spawnTethered(
  program: string,
  args: string[],
  { env, stdio }: { env: NodeJS.ProcessEnv; stdio: [IOType, IOType | number, IOType, IOType] },
): ChildProcess {
  if (process.platform === "win32") return spawn(program, args, { env, stdio });
  const child = spawn("/bin/sh", ["-c", WATCHED, "itemwise", program, ...args], { env, stdio: [...stdio, "pipe"] });
  const tether = (child.stdio[4] as Writable).on("error", () => {});
  return child.once("exit", () => tether.end("\n"));
}

/** Enough for thousands of banks in use at once. */
const AMPLE = 65_536;

/** The limit on open files that workerd will inherit, unless it is ample. Node has already raised it as far as it may. */
export function lowFileLimit(): number | undefined {
  const limit = parseInt(spawnSync("/bin/sh", ["-c", "ulimit -n"], { encoding: "utf8" }).stdout);
  return limit < AMPLE ? limit : undefined;
}
