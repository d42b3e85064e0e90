import * as z from "zod";
import { instant } from "../cells/date.ts";
import { isoDuration } from "../cells/duration.ts";
import { marksOutOf } from "../cells/credit.ts";
import { isObject } from "../files/json.ts";
import { quoted, RecordFault } from "../files/reading.ts";
import { answered, convert, NO_RESULT, number, parsed, text, type Converted, type EventReader } from "./convert.ts";

/** An entity may be given whole, or by its id alone. */
const expanded = (value: unknown): unknown => (typeof value === "string" ? { id: value } : value);
const entity = z.preprocess(expanded, z.object({ id: z.string(), type: text, name: text, maxScore: number }));

const gradeSchema = z.object({
  eventTime: z.string(),
  object: z.object({
    id: z.string(),
    assignee: entity,
    assignable: entity,
    count: number,
    startedAtTime: text,
    endedAtTime: text,
    duration: z.string().optional().catch(undefined),
  }),
  generated: z.preprocess(expanded, z.object({ scoreGiven: number, maxScore: number })).nullish(),
});

const kindSchema = z.object({ type: z.string(), object: z.unknown().optional(), generated: z.unknown().optional() });

/** Open edX keeps an attempt's learner and problem among its extensions, wraps the score, and calls a problem an Assessment. */
function fromOpenEdx(event: unknown): unknown {
  if (!isObject(event) || !isObject(event.object) || !isObject(event.object.extensions)) return event;
  const object = { ...event.object.extensions, ...event.object };
  const { assignable } = object;
  if (isObject(assignable) && String(assignable.id).includes("type@problem+"))
    object.assignable = { ...assignable, type: "AssessmentItem" };
  const { generated } = event;
  return {
    ...event,
    object,
    generated: isObject(generated) && isObject(generated.score) ? generated.score : generated,
  };
}

export const readCaliperEvent: EventReader = (given) => {
  const event = fromOpenEdx(given);
  const { type, object, generated: score } = parsed(kindSchema, event);
  if (type !== "GradeEvent" && isObject(score) && "scoreGiven" in score)
    throw new RecordFault(`type is ${quoted(type)}, but an event with a score must be a GradeEvent.`);
  // An AssessmentItemEvent carries the answer but never its score, which follows in a GradeEvent.
  if (type === "AssessmentItemEvent") return "an item event, which has no score: only a GradeEvent does";
  if (type !== "GradeEvent") return "not an answer to a question";
  const kind = isObject(object) && isObject(object.assignable) ? object.assignable.type : undefined;
  if (kind === undefined) return "a grade that does not say whether it is for an item or a whole assessment";
  if (typeof kind !== "string" || !/item/i.test(kind)) return "about a whole assessment or assignment";
  if (kind !== "AssessmentItem")
    throw new RecordFault(`object.assignable.type is ${quoted(kind)}, but a question's must be AssessmentItem.`);

  const { eventTime, object: attempt, generated } = parsed(gradeSchema, event);
  const max = generated?.maxScore ?? attempt.assignable.maxScore;
  if (typeof generated?.scoreGiven !== "number") return NO_RESULT;
  if (!max) return "a score with no maximum";
  const [started, ended] = [instant(attempt.startedAtTime), instant(attempt.endedAtTime)];
  const at = ended ?? instant(eventTime);
  if (!at) throw new RecordFault(`eventTime is ${quoted(eventTime)}, but it must be such as 2027-01-02T10:00:00Z.`);
  const response = {
    // The attempt's id and not the event's, so that grading an attempt again is not a second response.
    id: (attempt.count ?? 1) > 1 ? `${attempt.id}#${attempt.count}` : attempt.id,
    learner: attempt.assignee.id,
    item: attempt.assignable.id,
    ...marksOutOf(generated.scoreGiven, max),
    time_ms:
      isoDuration(attempt.duration ?? "") ?? (started && ended ? Date.parse(ended) - Date.parse(started) : undefined),
    at,
  };
  const { id, name } = attempt.assignable;
  return answered(response, { id, metadata: name ? { name } : undefined });
};

/** The events in a Caliper 1.1 or 1.2 envelope, a list, or one event by itself. */
export function caliperEvents(body: unknown): unknown[] {
  const events = isObject(body) && Array.isArray(body.data) ? body.data : body;
  return Array.isArray(events) ? events : [events];
}

/** The responses in those events. */
export function fromCaliper(body: unknown): Converted {
  return convert(caliperEvents(body), readCaliperEvent);
}
