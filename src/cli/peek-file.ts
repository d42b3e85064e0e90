import type { ReadOptions } from "../formats/files/options.ts";
import { atLeast, peek } from "../formats/files/peek.ts";
import { Reading } from "../formats/files/reading.ts";
import { type Source, unpack } from "../formats/files/source.ts";
import { newSummary } from "../formats/files/summary.ts";
import { nameOf, sourceAt } from "./read-file.ts";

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
