import { mkdir, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../formats/input-error.ts";

/** Checks, before any long work, that `path` is no folder and none of the `inputs`. Gives the function that writes it. */
export async function outputFile(path: string, inputs: string[]): Promise<(content: string) => Promise<void>> {
  const [own, ...others] = await Promise.all([path, ...inputs].map((file) => stat(file).catch(() => undefined)));
  if (own?.isDirectory()) throw new InputError("is a folder. Give a file to write.", { file: path });
  if (own && others.some((other) => other?.ino === own.ino && other.dev === own.dev)) {
    throw new InputError("is also an input, and would be overwritten. Give another file to write.", { file: path });
  }
  await mkdir(dirname(path), { recursive: true });
  return (content) => writeFile(path, content);
}
