import { caliperEvents, readCaliperEvent } from "../../formats/events/caliper.ts";
import { convert, type Converted, type EventReader } from "../../formats/events/convert.ts";
import { readStatement } from "../../formats/events/xapi.ts";
import { isObject } from "../../formats/files/json.ts";
import type { Incoming } from "../kafka/consume.ts";
import { mappedReader } from "./field-map.ts";

/** Indexes are those of messages, each of which may hold several events. */
export type ReadMessages = (partition: number, messages: Incoming[]) => Converted;

const decoder = new TextDecoder("utf-8", { fatal: true });

/** With a map, every event is read through it. Without one, an event's shape says whether it is xAPI, Caliper or a response. */
export function messageReader(map?: Record<string, string>): ReadMessages {
  const mapped = mappedReader(map ?? {});
  const read: EventReader = (event) => {
    if (map || !isObject(event) || !("actor" in event)) return mapped(event);
    return "verb" in event ? readStatement(event) : readCaliperEvent(event);
  };

  return (partition, messages) => {
    const events: unknown[] = [];
    const sources: { message: number; position: number }[] = [];
    const unreadable: Converted["rejected"] = [];
    for (const [message, { value }] of messages.entries()) {
      if (!value) continue;
      try {
        const json: unknown = JSON.parse(decoder.decode(value));
        for (const [position, event] of (map ? [json].flat() : caliperEvents(json)).entries()) {
          events.push(event);
          sources.push({ message, position });
        }
      } catch {
        unreadable.push({ index: message, detail: "The message is not JSON in UTF-8." });
      }
    }

    const converted = convert(events, read);
    for (const [index, response] of converted.responses.entries()) {
      const { message, position } = sources[converted.indexes[index]];
      const { offset, timestamp } = messages[message];
      // Reading a message again must not count it again. The timestamp tells apart topics whose offsets coincide.
      if (response.id === undefined && response.at === undefined)
        response.id = `kafka:${partition}:${offset}:${timestamp}:${position}`;
      converted.indexes[index] = message;
    }
    const rejected = converted.rejected.map(({ index, detail }) => ({ index: sources[index].message, detail }));
    return { ...converted, rejected: [...unreadable, ...rejected] };
  };
}
