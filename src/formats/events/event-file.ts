import type { FileResponse, ResponseContents } from "../files/contents.ts";
import type { RecordBatch } from "../files/json.ts";
import type { Reading } from "../files/reading.ts";
import type { Item } from "../item.ts";
import { readCaliperEvent } from "./caliper.ts";
import { readStatement } from "./xapi.ts";

/** Streams the responses in a file of xAPI statements or Caliper events. */
export function readEvents(
  events: AsyncIterable<RecordBatch>,
  standard: "xAPI" | "Caliper",
  reading: Reading,
): ResponseContents {
  const read = standard === "xAPI" ? readStatement : readCaliperEvent;
  const items: Item[] = [];
  reading.summary.format = standard;

  async function* batches(): AsyncIterable<FileResponse[]> {
    const described = new Map<string, Item>();
    for await (const { records, lines } of events) {
      yield records.flatMap((record, index) => {
        const line = lines[index];
        try {
          const result = read(record);
          if (typeof result === "string") {
            reading.skip(result, line);
            return [];
          }
          if (result.item) described.set(result.item.id, result.item);
          return { ...result.response, line };
        } catch (error) {
          throw reading.locate(error, line);
        }
      });
    }
    for (const item of described.values()) items.push(item);
  }
  return { kind: "responses", batches: batches(), items };
}
