import * as z from "zod";
import { Problem } from "./problem.ts";

const MOST_FAULTS = 5;
const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "an array",
  object: "an object",
  record: "an object",
};

export function noSuchField(name: string, fields: string[]): string {
  return `there is no field ${JSON.stringify(name.slice(0, 100))}. The fields are ${fields.join(", ")}`;
}

/** Plainer words than zod's for the commonest faults. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject)
    return noSuchField(issue.keys[0], Object.keys(issue.inst.shape));
  if (issue.code !== "invalid_type") return undefined;
  const { input, expected } = issue;
  if (input === undefined) return "it is missing";
  const wanted = `must be ${KINDS[expected] ?? expected}`;
  return expected === "string" && typeof input === "number" ? `${wanted}, not a number. Put it in quotes` : wanted;
};

function leaveOutNull(given: unknown, path: PropertyKey[]): void {
  type Fields = Record<PropertyKey, unknown> | undefined;
  const holder = path.slice(0, -1).reduce((value, step) => value?.[step] as Fields, given as Fields);
  const field = path.at(-1);
  if (typeof field === "string" && holder?.[field] === null) delete holder[field];
}

/** The value, or else each faulty field and what is wrong with it. A null where none is wanted counts as left out. */
export function check<Value>(
  schema: z.ZodType<Value>,
  given: unknown,
  within: PropertyKey[] = [],
): { data: Value; fault?: undefined } | { data?: undefined; fault: string } {
  const first = schema.safeParse(given);
  if (first.success) return first;
  for (const { path } of first.error.issues) leaveOutNull(given, path);
  const second = schema.safeParse(given, { error: wording });
  if (second.success) return second;
  const faults = second.error.issues.slice(0, MOST_FAULTS).map((issue) => {
    const field = [...within, ...issue.path].map(String).join(".");
    return field ? `${field}: ${issue.message}` : issue.message;
  });
  return { fault: `${faults.join("; ")}.` };
}

export function validate<Value>(schema: z.ZodType<Value>, given: unknown, within?: PropertyKey[]): Value {
  const { data, fault } = check(schema, given, within);
  if (fault !== undefined) throw new Problem(422, fault);
  return data;
}
