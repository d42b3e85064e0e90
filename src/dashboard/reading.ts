/** All that needs the file readers. They outweigh the rest of the dashboard, so this is loaded only on demand. */
import "./jitless.ts";
import type { Item } from "../client/index.ts";
import { textFormat } from "../formats/files/text-format.ts";
import { hash53 } from "../records/hash.ts";
import { InputError } from "../records/input-error.ts";
import { blobSource, readAny, readItems, type AnyFile, type ReadOptions, type ReadSummary } from "../formats/read.ts";

export { importFile } from "../client/import-file.ts";
export { describeSummary } from "../formats/read.ts";

const NAME = "The question";

export function openFile(file: File, options: ReadOptions): Promise<AnyFile> {
  return readAny(file.name, blobSource(file), options);
}

/** Reads a file to its end and sends nothing, so that a fault on its last line is found before its first is imported. */
export async function checkFile(
  file: File,
  options: ReadOptions,
  onProgress: (read: number) => void,
): Promise<ReadSummary> {
  const contents = await openFile(file, options);
  let read = 0;
  if (contents.kind === "responses") for await (const batch of contents.batches) onProgress((read += batch.length));
  return contents.summary;
}

/** One question in any format for items, or as plain text. Its id is made from all that was pasted. */
export async function pastedItem(question: string, trace: string): Promise<Item> {
  const id = `pasted-${hash53(JSON.stringify([question.trim(), trace.trim()])).toString(36)}`;
  const traces = trace.trim() === "" ? {} : { traces: [{ text: trace }] };
  if (textFormat(question, NAME) === "table") return { id, stem: question.trim(), ...traces };
  const { items, summary } = await readItems(NAME, blobSource(new Blob([question])));
  if (items.length > 1) throw new InputError(`That is ${items.length} questions. Paste one, or import them as a file.`);
  if (items.length === 0) throw new InputError(`No question was read: ${summary.skipped[0]?.reason ?? "it is empty"}.`);
  const { fold: _, ...item } = items[0];
  return { ...item, id, ...traces };
}
