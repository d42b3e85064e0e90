/** Reads the file at a path, which may be gzipped, or standard input for "-". */
import { createReadStream, readSync, writeFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { Reading } from "../formats/files/reading.ts";
import { atLeast, peek, unpack } from "../formats/files/source.ts";
import { countSkipped, newSummary, type ReadSummary } from "../formats/files/summary.ts";
import {
  readItems,
  readResponses,
  type ItemFile,
  type ReadOptions,
  type ResponseFile,
  type Source,
} from "../formats/read.ts";
import { InputError } from "../records/input-error.ts";
import { openNameless } from "./spilling-table.ts";

export { describeSummary } from "../formats/read.ts";
export type { FileItem, FileResponse, ReadOptions, ReadSummary } from "../formats/read.ts";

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

/** A file that can be read more than once. Standard input or a pipe is first copied to a temporary file. */
export async function rereadable(path: string): Promise<() => Source> {
  const isPipe =
    path === "-" ||
    (await stat(path).then(
      (entry) => !entry.isFile(),
      () => false,
    ));
  if (!isPipe) return () => sourceAt(path);
  const source = sourceAt(path);
  const copy = openNameless();
  for await (const chunk of source.bytes) writeFileSync(copy, chunk);
  async function* bytes(): AsyncIterable<Uint8Array> {
    for (let position = 0; ;) {
      const chunk = new Uint8Array(CHUNK_BYTES);
      const length = readSync(copy, chunk, { position });
      if (length === 0) return;
      position += length;
      yield chunk.subarray(0, length);
    }
  }
  return () => ({ ...source, bytes: bytes() });
}

export function readResponseFile(path: string, options?: ReadOptions): ResponseFile {
  return readResponses(nameOf(path), sourceAt(path), options);
}

export function readItemFile(path: string, options?: ReadOptions): Promise<ItemFile> {
  return readItems(nameOf(path), sourceAt(path), options);
}

export interface PeekedFile {
  /** The file's first text, gunzipped. */
  start: string;
  /** Whether `start` is all of it. */
  complete: boolean;
  /** The file from its beginning, gunzipped. */
  source: Source;
  reading: Reading;
}

/** Looks at a file's first `length` bytes without using them up, for a command that has a format of its own. */
export async function peekFile(path: string, length: number, options: ReadOptions = {}): Promise<PeekedFile> {
  const source = sourceAt(path);
  const reading = new Reading(options, newSummary(nameOf(path)));
  const { head, all: bytes } = await peek((await unpack(source, reading)).bytes, atLeast(length));
  const first = Buffer.concat(head);
  const start = new TextDecoder(options.encoding).decode(first);
  return { start, complete: first.length < length, source: { ...source, bytes }, reading };
}

/** Counts a response that has an answer and no score, which a command with no key cannot use. */
export function skipUngraded(summary: ReadSummary, line: number): void {
  countSkipped(summary.skipped, "an answer with no score to say if it is right", () => `line ${line}`);
}
