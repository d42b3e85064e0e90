import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";

/** Writes a file that only its owner can read. If that fails halfway, an earlier file of the same name stays whole. */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<string>,
  { gzip }: { gzip: boolean },
): Promise<void> {
  const partial = `${path}.partial`;
  const file = createWriteStream(partial, { mode: 0o600, flush: true });
  try {
    await (gzip ? pipeline(chunks, createGzip({ level: 1 }), file) : pipeline(chunks, file));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
