import { existsSync } from "node:fs";
import { mkdir, readFile, rm, symlink } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { downloadMiniLm, MINILM, MINILM_NAMES } from "../inference/minilm.ts";
import { sha256 } from "../inference/sha256.ts";
import { InputError } from "../records/input-error.ts";
import { diskCache } from "./disk-cache.ts";

/** Where MiniLM's two files are on disk. */
export interface MiniLmFiles {
  model: string;
  tokenizer: string;
}

async function inFolder(folder: string, file: keyof MiniLmFiles): Promise<string> {
  const { path, sha256: digest } = MINILM[file];
  const found = [join(folder, path), join(folder, basename(path))].find(existsSync);
  const fix = `Download ${path} from ${MINILM.repository} on Hugging Face`;
  if (!found) throw new InputError(`ITEMWISE_EMBEDDER names ${folder}, which has no ${basename(path)}. ${fix}.`);
  if ((await sha256(await readFile(found))) === digest) return found;
  throw new InputError(`this is not the expected file. ${fix}, at revision ${MINILM.revision}.`, { file: found });
}

async function inCache(file: keyof MiniLmFiles): Promise<string> {
  const cache = diskCache(`minilm-${MINILM.revision.slice(0, 8)}`);
  const name = basename(MINILM[file].path);
  const path = join(cache.folder, name);
  if (existsSync(path)) return path;
  console.error(`Fetching ${name} of ${MINILM.repository}, once.`);
  await cache.put(name, await downloadMiniLm(file, process.env.HF_ENDPOINT || undefined));
  return path;
}

/**
 * MiniLM's files, from the folder that ITEMWISE_EMBEDDER names, or else fetched on first use and kept.
 * Gives nothing when that variable is `off`, or, with a notice, when the files cannot be fetched.
 */
export async function miniLmFiles(): Promise<MiniLmFiles | undefined> {
  const folder = process.env.ITEMWISE_EMBEDDER;
  if (folder === "off") return undefined;
  if (folder) return { model: await inFolder(folder, "model"), tokenizer: await inFolder(folder, "tokenizer") };
  try {
    return { tokenizer: await inCache("tokenizer"), model: await inCache("model") };
  } catch (error) {
    console.error(
      `Going on without text embeddings, as ${MINILM.repository} could not be fetched (${(error as Error).message}). ` +
        "To use them offline, set ITEMWISE_EMBEDDER to a folder that holds the model.",
    );
    return undefined;
  }
}

/** Fills `folder` with MiniLM's files as the inference Worker expects them. It stays empty if they cannot be had. */
export async function stageMiniLm(
  folder: string,
  place: (file: string, at: string) => Promise<void> = symlink,
): Promise<void> {
  const files = await miniLmFiles();
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  if (!files) return;
  for (const file of ["model", "tokenizer"] as const)
    await place(resolve(files[file]), join(folder, MINILM_NAMES[file]));
}
