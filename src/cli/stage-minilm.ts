import { mkdir, rm, symlink } from "node:fs/promises";
import { join, resolve } from "node:path";
import { MINILM_NAMES } from "../inference/minilm-names.ts";
import { miniLmFiles } from "./minilm-files.ts";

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
