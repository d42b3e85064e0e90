import type { FileResponse, ResponseContents } from "../files/contents.ts";
import type { RecordBatch } from "../files/json.ts";
import { RecordFault, type Reading } from "../files/reading.ts";
import { countSkipped } from "../files/summary.ts";
import type { Item } from "../../records/item.ts";
import { learnerOfAccount } from "./account.ts";
import { readCaliperEvent } from "./caliper.ts";
import { readStatement, voidedBy, VOIDING } from "./xapi.ts";

/** Streams the responses in a file of xAPI statements or Caliper events. As on the routes, a bad one sinks no other. */
export function readEvents(
  events: AsyncIterable<RecordBatch>,
  standard: "xAPI" | "Caliper",
  reading: Reading,
): ResponseContents {
  const read = standard === "xAPI" ? readStatement : readCaliperEvent;
  const described = new Map<string, Item>();
  const items: Item[] = [];
  const voids: string[] = [];
  let homePage: string | undefined;
  reading.summary.format = standard;

  function responseIn(event: unknown, line: number): FileResponse[] {
    try {
      const result = read(event);
      if (typeof result !== "string") {
        if (result.item) described.set(result.item.id, result.item);
        const { response, account } = result;
        if (!account) return [{ ...response, line }];
        return [{ ...response, learner: learnerOfAccount(account, (homePage ??= account.homePage)), line, account }];
      }
      if (result === VOIDING) voids.push(voidedBy(event)!);
      reading.skip(result, line);
    } catch (error) {
      if (!(error instanceof RecordFault)) throw error;
      countSkipped(reading.summary.skipped, "malformed", () => `${reading.unit} ${line}: ${error.message}`);
    }
    return [];
  }

  async function* batches(): AsyncIterable<FileResponse[]> {
    for await (const { records, lines } of events)
      yield records.flatMap((record, index) => responseIn(record, lines[index]));
    for (const item of described.values()) items.push(item);
  }
  return { kind: "responses", batches: batches(), items, voids: standard === "xAPI" ? voids : undefined };
}
