import { strToU8, zipSync } from "fflate";
import { defined } from "../../src/formats/files/plain-values.ts";
import { scoreOf } from "../../src/records/outcome.ts";
import { blobSource, readAny, type ReadOptions, type Source } from "../../src/formats/read.ts";

/** Reads a file to its end as the dashboard does, and gives its records without their lines. */
export async function read(content: string | Uint8Array | Source, options: ReadOptions = {}, name = "file") {
  const raw = typeof content === "string" || content instanceof Uint8Array;
  const file = await readAny(name, raw ? blobSource(new Blob([content as BlobPart])) : content, options);
  const responses = [];
  if (file.kind === "responses") for await (const batch of file.batches) responses.push(...batch);
  return {
    kind: file.kind,
    responses: responses.map((response) => defined({ ...response, line: undefined })),
    lines: responses.map(({ line }) => line),
    items: file.kind === "learners" ? [] : file.items,
    learners: file.kind === "learners" ? file.learners : [],
    summary: file.summary,
    skipped: Object.fromEntries(file.summary.skipped.map(({ reason, count }) => [reason, count])),
  };
}

/** Each of a file's responses as "learner item score". */
export const brief = async (file: string | Uint8Array, options: ReadOptions = {}) =>
  (await read(file, options)).responses.map((response) => `${response.learner} ${response.item} ${scoreOf(response)}`);

export const lines = (...rows: string[]) => `${rows.join("\n")}\n`;

export const NO_OUTCOME = "no outcome, which is not a wrong answer";

export function zip(files: Record<string, string>) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
}
