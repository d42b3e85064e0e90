/** Reads the file at a path, which may be gzipped, or standard input for "-". */
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../records/input-error.ts";
import { readAny, readItems, readResponses } from "../formats/read.ts";
import type { AnyFile, ItemFile, ReadOptions, ResponseFile, Source } from "../formats/read.ts";

export { describeSummary } from "../formats/read.ts";
export type { AnyFile, FileItem, FileResponse, ReadOptions, ReadSummary } from "../formats/read.ts";

const CHUNK_BYTES = 256 * 1024;
const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file.",
  EISDIR: "is a folder. Give a file.",
  EACCES: "you do not have permission to read it.",
};

export const nameOf = (path: string): string => (path === "-" ? "standard input" : path);

export function sourceAt(path: string): Source {
  async function* bytes(): AsyncIterable<Uint8Array> {
    try {
      yield* path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    } catch (error) {
      const { code = "", message } = error as NodeJS.ErrnoException;
      throw new InputError(CAUSES[code] ?? message, { file: nameOf(path) });
    }
  }
  // A failure reaches whoever reads the stream, so the callback has nothing to do.
  return { bytes: bytes(), gunzip: (packed) => pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) };
}

export function readResponseFile(path: string, options?: ReadOptions): ResponseFile {
  return readResponses(nameOf(path), sourceAt(path), options);
}

export function readItemFile(path: string, options?: ReadOptions): Promise<ItemFile> {
  return readItems(nameOf(path), sourceAt(path), options);
}

export function readAnyFile(path: string, options?: ReadOptions): Promise<AnyFile> {
  return readAny(nameOf(path), sourceAt(path), options);
}
