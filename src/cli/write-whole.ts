import { createWriteStream } from "node:fs";
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { InputError } from "../records/input-error.ts";

/**
 * Writes a file that only its owner can read. If that fails halfway, an earlier file of the same name stays whole.
 * `-` is standard output; a pipe or a device is written to as it is.
 */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<string>,
  { gzip }: { gzip: boolean },
): Promise<void> {
  const pour = (target: NodeJS.WritableStream): Promise<void> => {
    const options = { end: target !== process.stdout };
    return gzip ? pipeline(chunks, createGzip({ level: 1 }), target, options) : pipeline(chunks, target, options);
  };
  if (path === "-") return pour(process.stdout);
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError("is a folder. Give a file to write.", { file: path });
  if (existing && !existing.isFile()) return pour(createWriteStream(path));

  const file = existing ? await realpath(path) : path;
  const partial = `${file}.partial`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await pour(createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
