import * as z from "zod";
import { instant } from "../cells/date.ts";
import { isoDuration } from "../cells/duration.ts";
import { marksOutOf } from "../cells/credit.ts";
import { canonicalJson } from "../files/plain-values.ts";
import { quoted, RecordFault } from "../files/reading.ts";
import { textOfMaybeHtml } from "../questions/markup.ts";
import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { OutcomeFields } from "../../records/outcome.ts";
import { answered, convert, NO_RESULT, number, parsed, text, type Converted, type EventReader } from "./convert.ts";

/** What only describes an answer never costs its outcome. */
const lenient = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const languages = lenient(z.record(z.string(), z.string()));

const kindSchema = z.object({
  actor: z.object({}),
  verb: z.object({ id: z.string() }),
  object: z.object({ objectType: text, definition: lenient(z.object({ type: text, interactionType: text })) }),
});

const answerSchema = z.object({
  id: text,
  timestamp: text,
  stored: text,
  actor: z.object({
    objectType: text,
    account: z
      .object({ name: z.union([z.string(), z.int()]), homePage: lenient(z.string().min(1).max(LIMITS.idLength)) })
      .nullish(),
    mbox: text,
    mbox_sha1sum: text,
    openid: text,
  }),
  object: z.object({
    id: z.string(),
    definition: lenient(
      z.object({
        interactionType: text,
        name: languages,
        description: languages,
        choices: lenient(z.array(z.object({ id: z.string(), description: languages }))),
        correctResponsesPattern: lenient(z.array(z.string())),
      }),
    ),
  }),
  result: z
    .object({
      score: z.object({ scaled: number, raw: number, min: number, max: number }).nullish(),
      success: z.boolean().nullish(),
      response: lenient(z.string().max(LIMITS.answerLength)),
      duration: lenient(z.string()),
    })
    .nullish(),
});
type Answer = z.infer<typeof answerSchema>;

export const VOIDING = "a statement that voids another";

// Not "completed" or "passed": H5P and others send those beside "answered", for the same answer.
const ANSWERING = /[/#](?:answered|evaluated|responded)\/?$/i;
const WHOLE = /[/#](?:assessment|attempt|course|module|lesson|quiz|test|exam)\/?$/i;

function outcomeOf(result: Answer["result"]): OutcomeFields | undefined {
  const { raw, min, max, scaled } = result?.score ?? {};
  // A floor below 0 is negative marking, and one above it is where the scale starts.
  const start = Math.max(0, min ?? 0);
  if (typeof raw === "number" && typeof max === "number" && max > start)
    return marksOutOf(raw - start, max - start, (min ?? 0) - start);
  // Out of 0 marks, as for a problem with no weight, the scaled score says nothing.
  if (typeof scaled === "number" && max !== 0) return { score: Math.max(0, scaled) };
  return typeof result?.success === "boolean" ? { correct: result.success } : undefined;
}

function learnerOf({ account, mbox, mbox_sha1sum: hash, openid }: Answer["actor"]): string {
  const learner = account?.name.toString() ?? mbox?.replace(/^mailto:/i, "") ?? openid ?? hash;
  if (!learner) throw new RecordFault("actor needs an account, mbox, mbox_sha1sum or openid.");
  return learner;
}

function itemOf({ id, definition }: Answer["object"]): Item {
  const inAnyLanguage = (texts?: Record<string, string>): string | undefined => {
    const [given] = Object.values(texts ?? {});
    return given && textOfMaybeHtml(given);
  };
  const stem = inAnyLanguage(definition?.description) ?? inAnyLanguage(definition?.name);
  if (definition?.interactionType !== "choice" || !definition.choices?.length) return { id, stem };
  const options = definition.choices.map((choice) => ({
    key: choice.id,
    text: inAnyLanguage(choice.description) ?? choice.id,
  }));
  if (new Set(options.map(({ key }) => key)).size < options.length) return { id, stem };
  const patterns = definition.correctResponsesPattern ?? [];
  const single = patterns.length === 1 && options.some(({ key }) => key === patterns[0]);
  return { id, stem, options, answer: single ? patterns[0] : undefined };
}

/** A UUID (version 8) for a statement that has none, made from its content, so that sending it again gives the same. */
export function derivedId(statement: unknown): string {
  const content = canonicalJson(statement);
  const hex = [1, 2, 3].map((part) => hash53(`${part}${content}`).toString(16).padStart(14, "0").slice(-10)).join("");
  return hex.replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-8$3-8$4-");
}

export const readStatement: EventReader = (statement) => {
  const { verb, object: about } = parsed(kindSchema, statement);
  if (about.objectType === "StatementRef" && voidedBy(statement) !== undefined) return VOIDING;
  // Open edX sends a problem of several questions as a GroupActivity, and then each question.
  const { type, interactionType } = about.definition ?? {};
  if (about.objectType === "GroupActivity" || interactionType === "compound" || WHOLE.test(type ?? ""))
    return "about a whole quiz, course or group of questions";
  if (!ANSWERING.test(verb.id) || (about.objectType ?? "Activity") !== "Activity") return "not an answer to a question";

  const { id, timestamp, stored, actor, object, result } = parsed(answerSchema, statement);
  if (actor.objectType === "Group") return "a group's answer";
  const outcome = outcomeOf(result);
  if (!outcome) return NO_RESULT;
  const when = timestamp ?? stored;
  const at = instant(when);
  if (when && !at) throw new RecordFault(`timestamp is ${quoted(when)}, but it must be such as 2027-01-02T10:00:00Z.`);
  const item = itemOf(object);
  const response = {
    id: id ?? (at ? undefined : derivedId(statement)),
    learner: learnerOf(actor),
    item: object.id,
    ...outcome,
    // Only an option's key is kept: free text in a sender's own notation could not be graded again.
    answer: item.options?.find(({ key }) => key === result?.response)?.key,
    time_ms: isoDuration(result?.duration ?? ""),
    at,
  };
  const homePage = actor.account?.homePage;
  return answered(response, item, homePage === undefined ? undefined : { name: response.learner, homePage });
};

const voidingSchema = z.object({
  verb: z.object({ id: z.string().regex(/\/voided\/?$/) }),
  object: z.object({ objectType: z.literal("StatementRef"), id: z.string() }),
});

/** The id of the statement that this one voids, if it is a voiding statement. */
export function voidedBy(statement: unknown): string | undefined {
  return voidingSchema.safeParse(statement).data?.object.id;
}

/** The responses in xAPI statements, and those that they void. */
export function fromXapi(statements: unknown[]): Converted {
  const converted = convert(statements, readStatement);
  if (!converted.skipped.some(({ reason }) => reason === VOIDING)) return converted;
  const voids = statements.flatMap((statement, index) => {
    const id = voidedBy(statement);
    return id === undefined ? [] : { index, id };
  });
  return { ...converted, voids, skipped: converted.skipped.filter(({ reason }) => reason !== VOIDING) };
}
