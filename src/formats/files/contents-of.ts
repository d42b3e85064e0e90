import { openCsv } from "../tables/csv.ts";
import { SAMPLE_ROWS } from "../tables/header.ts";
import { jsonResponses, jsonTable } from "../tables/json-table.ts";
import { layoutOf, readTable } from "../tables/layout.ts";
import type { Contents } from "./contents.ts";
import { jsonRecords, type JsonObject, type RecordBatch } from "./json.ts";
import { atLeast, decode, peek, unpack, whole, type Source } from "./source.ts";
import type { Reading } from "./reading.ts";
import { textFormat } from "./text-format.ts";

type Wanted = Contents["kind"] | undefined;

const HEAD_LENGTH = 16 * 1024;

function standardOf(record: JsonObject): "xAPI" | "Caliper" | undefined {
  if ("actor" in record && "verb" in record) return "xAPI";
  return "actor" in record && "eventTime" in record ? "Caliper" : undefined;
}

async function readJson(text: AsyncIterable<string>, wanted: Wanted, reading: Reading): Promise<Contents> {
  const enough = (seen: RecordBatch[]): boolean => atLeast(SAMPLE_ROWS)(seen.map(({ records }) => records));
  const { head, all } = await peek(jsonRecords(text, reading), enough);
  if (!head[0]?.records.length) throw reading.fault("holds no records.");
  const standard = head[0].records.map(standardOf).find(Boolean);
  if (standard) return (await import("../events/event-file.ts")).readEvents(all, standard, reading);
  const first = jsonTable(head, reading);
  const layout = layoutOf(first, wanted, reading);
  if (layout === "long") return { kind: "responses", batches: jsonResponses(first, all, reading), items: [] };
  const batches: RecordBatch[] = [];
  for await (const batch of all) batches.push(batch);
  return readTable(jsonTable(batches, reading), layout, reading);
}

/** Finds a file's format from what it holds, and hands it to that format's reader. */
export async function contentsOf(source: Source, wanted: Wanted, reading: Reading): Promise<Contents> {
  const { bytes, zip } = await unpack(source, reading);
  if (zip) return (await import("./archive.ts")).readArchive(bytes, wanted, reading);
  const { head: pieces, all: text } = await peek(decode(bytes, reading), atLeast(HEAD_LENGTH));
  const head = pieces.join("").slice(0, HEAD_LENGTH);
  const format = textFormat(head, reading.summary.file);
  if (format === "JSON") return readJson(text, wanted, reading);
  if (format === "table") {
    const table = await openCsv(text, head, reading);
    return readTable(table, layoutOf(table, wanted, reading), reading);
  }
  const { readQuestionFile } = await import("../questions/question-file.ts");
  return { kind: "items", items: readQuestionFile((await whole(text, reading)).join(""), format, reading) };
}
