import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { InputError } from "../records/input-error.ts";

const LOCK = "serve.lock";

/**
 * Makes `folder` the working directory and holds it until the returned function is called. The lock is a socket, which
 * stops answering the moment its holder dies; its path is relative because socket paths are limited to about 100 bytes.
 */
export async function holdDataFolder(folder: string): Promise<() => void> {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new InputError(`${folder} is a file. Pass another --data folder.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  process.chdir(folder);
  const probe = connect(LOCK);
  const held = await once(probe, "connect").then(
    () => true,
    () => false,
  );
  probe.destroy();
  if (held)
    throw new InputError(`${folder} is in use by another itemwise. Stop that one, or pass another --data folder.`);
  rmSync(LOCK, { force: true });
  const lock = createServer((socket) => socket.destroy()).listen(LOCK);
  await once(lock.unref(), "listening");
  return () => void lock.close();
}

export function keyFile(folder: string): string {
  return join(folder, "admin.key");
}

/** The admin key: ITEMWISE_API_KEY, or else the one kept in the data folder. */
export function findAdminKey(folder: string): string | undefined {
  if (process.env.ITEMWISE_API_KEY) return process.env.ITEMWISE_API_KEY;
  return (existsSync(keyFile(folder)) && readFileSync(keyFile(folder), "utf8").trim()) || undefined;
}

export function makeAdminKey(folder: string): string {
  const key = `iw_admin_${randomBytes(24).toString("base64url")}`;
  writeFileSync(keyFile(folder), `${key}\n`, { mode: 0o600 });
  return key;
}
