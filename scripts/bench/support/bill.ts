import { sum } from "../../../src/maths/statistics.ts";
import type { Meter } from "./platform-orders.ts";

/** Dollars a million on the paid plan, past what it includes. */
const PRICE = { workerRequest: 0.3, objectCall: 0.15, rowWritten: 1, rowRead: 0.001 };

/** What each response used of the things that Cloudflare bills for, and the price of a million. */
export function billed(
  meter: Meter,
  responses: number,
  requests = responses,
): Record<"rowsWritten" | "rowsRead" | "objectCalls" | "dollars", number> {
  const [rowsWritten, rowsRead] = [meter.rowsWritten / responses, meter.rowsRead / responses];
  const objectCalls = sum(Object.values(meter.calls)) / responses;
  const dollars =
    (PRICE.workerRequest * requests) / responses +
    PRICE.objectCall * objectCalls +
    PRICE.rowWritten * rowsWritten +
    PRICE.rowRead * rowsRead;
  return { rowsWritten, rowsRead, objectCalls, dollars };
}
