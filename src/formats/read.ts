/** Reads any file that Itemwise knows, in Node or in a browser. */
import { contentsOf } from "./files/contents-of.ts";
import type { Contents, FileItem, FileResponse } from "./files/contents.ts";
import type { ReadOptions } from "./files/options.ts";
import { Reading } from "./files/reading.ts";
import type { Source } from "./files/source.ts";
import { newSummary, type ReadSummary } from "./files/summary.ts";
import type { Item } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";

export type { Contents, FileItem, FileResponse } from "./files/contents.ts";
export type { ReadOptions } from "./files/options.ts";
export { RowFaults } from "./files/reading.ts";
export { blobSource, type Source } from "./files/source.ts";
export { describeSummary, type ReadSummary } from "./files/summary.ts";

export type AnyFile = Contents & { summary: ReadSummary };

export interface ResponseFile {
  batches: AsyncIterable<FileResponse[]>;
  /** Complete once the batches end. */
  summary: ReadSummary;
}

export interface ItemFile {
  items: FileItem[];
  summary: ReadSummary;
}

function prefixed(id: string, of: "item" | "learner", reading: Reading): string {
  const full = (reading.options[`${of}Prefix`] ?? "") + id;
  if (full.length <= LIMITS.idLength) return full;
  throw reading.fault(`with --${of}-prefix an id is longer than ${LIMITS.idLength} characters.`);
}

function prefixItems(items: Item[], reading: Reading): void {
  for (const item of items) item.id = prefixed(item.id, "item", reading);
}

async function* counted(batches: AsyncIterable<FileResponse[]>, items: Item[], reading: Reading): typeof batches {
  for await (const batch of batches) {
    if (reading.options.itemPrefix)
      for (const response of batch) response.item = prefixed(response.item, "item", reading);
    if (reading.options.learnerPrefix)
      for (const response of batch)
        Object.assign(response, { learner: prefixed(response.learner, "learner", reading), account: undefined });
    reading.summary.read += batch.length;
    if (batch.length > 0) yield batch;
  }
  prefixItems(items, reading);
}

async function read(source: Source, wanted: Contents["kind"] | undefined, reading: Reading): Promise<AnyFile> {
  const { summary } = reading;
  const contents = await contentsOf(source, wanted, reading);
  summary.kind = contents.kind;
  if (contents.kind === "responses")
    return { ...contents, batches: counted(contents.batches, contents.items, reading), summary };
  if (contents.kind === "items") prefixItems(contents.items, reading);
  else for (const entry of contents.learners) entry.learner = prefixed(entry.learner, "learner", reading);
  summary.read = (contents.kind === "items" ? contents.items : contents.learners).length;
  return { ...contents, summary };
}

/** Says whether a file holds responses, items or learners, and gives them. `name` is for messages. */
export function readAny(name: string, source: Source, options: ReadOptions = {}): Promise<AnyFile> {
  return read(source, undefined, new Reading(options, newSummary(name)));
}

/** A statement may be voided by the file's last, so all are held until `voids` is complete. */
async function* withoutVoided(
  batches: AsyncIterable<FileResponse[]>,
  voids: string[],
  reading: Reading,
): typeof batches {
  const held: FileResponse[][] = [];
  for await (const batch of batches) held.push(batch);
  const voided = new Set<string | undefined>(voids);
  for (const batch of held) {
    const kept = batch.filter(({ id }) => !voided.has(id));
    for (const { id, line } of batch) if (voided.has(id)) reading.skip("an answer that the file voids", line);
    reading.summary.read -= batch.length - kept.length;
    if (kept.length > 0) yield kept;
  }
}

/** Streams a file's responses, each of them valid, without those that it voids. */
export function readResponses(name: string, source: Source, options: ReadOptions = {}): ResponseFile {
  const reading = new Reading(options, newSummary(name));
  async function* batches(): AsyncIterable<FileResponse[]> {
    const file = await read(source, "responses", reading);
    if (file.kind !== "responses") throw reading.fault(`holds ${file.kind}, but responses are needed here.`);
    yield* file.voids ? withoutVoided(file.batches, file.voids, reading) : file.batches;
  }
  return { batches: batches(), summary: reading.summary };
}

export async function readItems(name: string, source: Source, options: ReadOptions = {}): Promise<ItemFile> {
  const reading = new Reading(options, newSummary(name));
  const file = await read(source, "items", reading);
  if (file.kind !== "items") throw reading.fault(`holds ${file.kind}, but items are needed here.`);
  return file;
}
