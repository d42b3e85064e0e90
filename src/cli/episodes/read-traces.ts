import * as z from "zod";
import { jsonRecords } from "../../formats/files/json.ts";
import { decode } from "../../formats/files/source.ts";
import { LIMITS } from "../../records/limits.ts";
import type { ItemFile } from "../../formats/read.ts";
import { nameOf, peekFile } from "../read-file.ts";
import type { ReadOptions } from "../read-options.ts";

/** A trace that is already split. Fields that are not named here are kept. */
const splitTraceSchema = z.looseObject({
  stem: z.string().max(LIMITS.itemBytes).nullish(),
  sentences: z
    .array(z.looseObject({ text: z.string().max(LIMITS.traceLength), part: z.enum(["think", "answer"]).nullish() }))
    .max(LIMITS.traceLength),
});

export type SplitTrace = z.infer<typeof splitTraceSchema>;

/** Inside a JSON string the quotes would be escaped, so these find only fields. */
const SENTENCES_FIELD = /"sentences"\s*:\s*\[/;
const TRACES_FIELD = /"traces"\s*:\s*\[/;

/** A file's split traces, as a stream, or else its items. */
export async function readTraces(path: string, options: ReadOptions): Promise<AsyncIterable<SplitTrace> | ItemFile> {
  const { start, source, reading } = await peekFile(path, LIMITS.itemBytes, options);
  if (!/^\s*[[{]/.test(start) || !SENTENCES_FIELD.test(start) || TRACES_FIELD.test(start))
    return (await import("../../formats/read.ts")).readItems(nameOf(path), source, options);

  async function* traces(): AsyncIterable<SplitTrace> {
    for await (const { records, lines } of jsonRecords(decode(source.bytes, reading), reading))
      for (const [index, record] of records.entries()) {
        const [issue] = splitTraceSchema.safeParse(record).error?.issues ?? [];
        if (issue) throw reading.fault(`${issue.path.join(".")}: ${issue.message}.`, lines[index]);
        // The record itself, so that its fields keep their order.
        yield record as SplitTrace;
      }
  }
  return traces();
}
