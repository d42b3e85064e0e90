import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

export interface DiskCache {
  folder: string;
  get(key: string): Promise<Buffer | undefined>;
  /** An entry appears whole or not at all, even if the process is killed or another writes the same key. */
  put(key: string, content: string | Uint8Array): Promise<void>;
}

/** A folder of files that are costly to make again, private to the user. Keys are file names. */
export function diskCache(name: string): DiskCache {
  const { ITEMWISE_CACHE, XDG_CACHE_HOME } = process.env;
  const folder = join(ITEMWISE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "itemwise"), name);
  return {
    folder,
    get: (key) =>
      readFile(join(folder, key)).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
        return undefined;
      }),
    async put(key, content) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const draft = join(folder, `${randomUUID()}.partial`);
      await writeFile(draft, content);
      await rename(draft, join(folder, key));
    },
  };
}
