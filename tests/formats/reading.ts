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

/** A workbook of one sheet, from its cells by reference. */
export function workbook(cells: [reference: string, value: string | number][]) {
  const rows = new Map<string, string>();
  for (const [reference, value] of cells) {
    const line = /\d+/.exec(reference)![0];
    const content = typeof value === "number" ? `><v>${value}</v>` : ` t="inlineStr"><is><t>${value}</t></is>`;
    rows.set(line, `${rows.get(line) ?? ""}<c r="${reference}"${content}</c>`);
  }
  return zip({
    "xl/workbook.xml": '<workbook><sheets><sheet name="S" r:id="1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="1" Target="s.xml"/></Relationships>',
    "xl/s.xml": `<worksheet><sheetData>${[...rows].map(([line, row]) => `<row r="${line}">${row}</row>`).join("")}</sheetData></worksheet>`,
  });
}
