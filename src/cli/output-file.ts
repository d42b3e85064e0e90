import { createWriteStream, fstatSync, type Stats } from "node:fs";
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { InputError } from "../records/input-error.ts";

/** An option that was not given is undefined. */
type Paths = (string | undefined)[];

const given = (paths: Paths): string[] => paths.filter((path) => path !== undefined);
const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** The same for two names of one file. */
function identity(path: string, stats: Stats | undefined): string {
  return stats?.isFile() ? `${stats.dev} ${stats.ino}` : resolve(path);
}

export async function makeFolder(path: string): Promise<void> {
  try {
    await mkdir(path, { recursive: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EEXIST" && code !== "ENOTDIR") throw error;
    throw new InputError("cannot be a folder, as a file is in the way. Give another path.", { file: path });
  }
}

/**
 * Checks, before any long work, that no output is a folder, an input or another output, and makes the outputs' folders.
 * Gives the function that prints the command's result: on standard error, if `-` has taken standard output for a file.
 */
export async function prepareOutputs(inputs: Paths, outputs: Paths, json = false): Promise<(text: string) => void> {
  const piped = outputs.filter((path) => path === "-").length;
  if (piped + Number(json) > 1)
    throw new InputError("Standard output can take only one of --json and the files named -. Give a file to write.");
  const used = new Set<string>();
  for (const path of given(inputs)) used.add(identity(path, path === "-" ? fstatSync(0) : await statOf(path)));
  for (const path of given(outputs).filter((output) => output !== "-")) {
    const stats = await statOf(path);
    if (stats?.isDirectory()) throw new InputError("is a folder. Give a file to write.", { file: path });
    if (used.has(identity(path, stats)))
      throw new InputError("is named twice, and would be overwritten. Give another file to write.", { file: path });
    used.add(identity(path, stats));
    await makeFolder(dirname(path));
  }
  return piped > 0 ? console.error : console.log;
}

/** Writes one of the outputs that `prepareOutputs` has checked, gzipped if its name ends in `.gz`. */
export async function writeOutput(path: string, content: Iterable<string>): Promise<void> {
  const pieces = typeof content === "string" ? [content] : content;
  if (path === "-") await pipeline(pieces, process.stdout, { end: false });
  else if (path.endsWith(".gz")) await pipeline(pieces, createGzip(), createWriteStream(path));
  else await pipeline(pieces, createWriteStream(path));
}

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
