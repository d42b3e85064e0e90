import { unzipSync, type UnzipFileInfo } from "fflate";
import { layoutOf, readTable } from "../tables/layout.ts";
import type { Contents } from "./contents.ts";
import type { Reading } from "./reading.ts";
import { decode, tooLarge, whole, WHOLE_FILE_BYTES, type Bytes } from "./source.ts";

// Blackboard names its XML .dat, and Canvas some of its .qti. macOS adds a hidden twin of each file that it zips.
const isXml = (name: string): boolean =>
  /\.(?:xml|xml\.rels|xml\.qti|dat)$/i.test(name) && !name.startsWith("__MACOSX/");

/** Of its other files, Blackboard's hold the rest of a course, and Canvas's repeat its quizzes beside its question banks. */
function holdsQuestions(name: string, content: Uint8Array): boolean {
  return new TextDecoder()
    .decode(content.subarray(0, 2000))
    .includes(name.endsWith(".dat") ? "<questestinterop" : "<objectbank");
}

/** Reads a zip archive: an .xlsx workbook, or a QTI content package. */
export async function readArchive(
  bytes: Bytes,
  wanted: Contents["kind"] | undefined,
  reading: Reading,
): Promise<Contents> {
  const chunks = (await whole(bytes, reading)) as Uint8Array<ArrayBuffer>[];
  const archive = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const unzip = (filter: (entry: UnzipFileInfo) => boolean): Record<string, Uint8Array> => {
    try {
      return unzipSync(archive, { filter });
    } catch (error) {
      throw reading.fault(`cannot be unzipped (${(error as Error).message}). It is damaged or cut short.`);
    }
  };
  const entries: UnzipFileInfo[] = [];
  unzip((entry) => entries.push(entry) < 0);
  const size = entries.reduce((sum, { name, originalSize }) => sum + (isXml(name) ? originalSize : 0), 0);
  if (size > WHOLE_FILE_BYTES) throw tooLarge(reading);

  if (entries.some(({ name }) => name === "xl/workbook.xml")) {
    const parts = unzip(({ name }) => isXml(name));
    const table = await (await import("../tables/workbook.ts")).openWorkbook((name) => parts[name], reading);
    return readTable(table, layoutOf(table, wanted, reading), reading);
  }
  if (entries.some(({ name }) => name === "content.xml"))
    throw reading.fault("is an OpenDocument file. Save it as .xlsx or CSV.");
  async function* files(): AsyncIterable<{ name: string; text: string }> {
    for (const [name, content] of Object.entries(unzip((entry) => isXml(entry.name))))
      if (/\.xml$/i.test(name) || holdsQuestions(name, content))
        yield { name, text: (await whole(decode([content], reading), reading)).join("") };
  }
  const { readQuestionPackage } = await import("../questions/question-file.ts");
  return { kind: "items", items: await readQuestionPackage(files(), reading) };
}
