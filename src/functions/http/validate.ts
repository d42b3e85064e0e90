import type * as z from "zod";
import { Problem } from "../problem.ts";

const MOST_FAULTS = 5;

/** Names each faulty field and what is wrong with it. */
export function describeFaults(error: z.ZodError, within: PropertyKey[] = []): string {
  const faults = error.issues.slice(0, MOST_FAULTS).map((issue) => {
    const field = [...within, ...issue.path].map(String).join(".");
    return field ? `${field}: ${issue.message}` : issue.message;
  });
  return `${faults.join("; ")}.`;
}

export function validate<Value>(schema: z.ZodType<Value>, given: unknown, within?: PropertyKey[]): Value {
  const result = schema.safeParse(given);
  if (!result.success) throw new Problem(422, describeFaults(result.error, within));
  return result.data;
}
