import * as z from "zod";
import { smallNumber } from "../cells/number.ts";
import { defined } from "../files/plain-values.ts";
import { RecordFault } from "../files/reading.ts";
import { countSkipped, type Skipped } from "../files/summary.ts";
import type { Account } from "./account.ts";
import { itemSchema, type Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import { outcomeFault } from "../../records/outcome.ts";
import { responseSchema, type LearnerResponse } from "../../records/response.ts";

/** What one event gives, or why it is passed over. Throws `RecordFault` if the event is malformed. */
export type EventReader = (event: unknown) => { response: LearnerResponse; item?: Item; account?: Account } | string;

export interface Converted {
  responses: LearnerResponse[];
  /** For each response, the index of the event that it came from. */
  indexes: number[];
  /** For each response, its learner's account, if it has one. */
  accounts: (Account | undefined)[];
  /** What the events say about their items, once each. */
  items: Item[];
  /** The ids of the statements that xAPI's voiding statements name, each with the index of the one that names it. */
  voids?: { index: number; id: string }[];
  /** Sound events that are no answer to a question, by reason. */
  skipped: Skipped[];
  /** Malformed events. */
  rejected: { index: number; detail: string }[];
}

export const NO_RESULT = "an answer with no score or success, which is not a wrong answer";

export const text = z.string().nullish();
/** Senders written in PHP often quote their numbers. */
export const number = z
  .preprocess((value) => (typeof value === "string" ? smallNumber(value) : value), z.number().nullish())
  .optional();

export function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new RecordFault(`${error.issues[0].path.join(".") || "event"}: ${error.issues[0].message}.`);
  return data;
}

/** A valid response from these fields, with its item if that is valid and says more than its id. */
export function answered(fields: LearnerResponse, described: Item, account?: Account): ReturnType<EventReader> {
  const response = parsed(responseSchema, defined(fields));
  const fault = outcomeFault(response);
  if (fault) throw new RecordFault(fault);
  const item = itemSchema.safeParse(defined(described)).data;
  // A character is at most three bytes.
  const fits = item && 3 * JSON.stringify(item).length < LIMITS.itemBytes;
  return { response, item: fits && Object.keys(item).length > 1 ? item : undefined, account };
}

/** Converts each event by itself, so that a bad one never sinks the others. */
export function convert(events: unknown[], read: EventReader): Converted {
  const converted: Converted = { responses: [], indexes: [], accounts: [], items: [], skipped: [], rejected: [] };
  const items = new Map<string, Item>();
  for (const [index, event] of events.entries()) {
    try {
      const result = read(event);
      if (typeof result === "string") {
        countSkipped(converted.skipped, result, () => `index ${index}`);
        continue;
      }
      converted.responses.push(result.response);
      converted.indexes.push(index);
      converted.accounts.push(result.account);
      if (result.item) items.set(result.item.id, result.item);
    } catch (error) {
      if (!(error instanceof RecordFault)) throw error;
      converted.rejected.push({ index, detail: error.message });
    }
  }
  return { ...converted, items: [...items.values()] };
}
