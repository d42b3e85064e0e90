import * as z from "zod";
import { LIMITS } from "../../records/limits.ts";
import { Problem } from "../../api/problem.ts";

/** A body that is one record or an array of them, as an array. The records are left for the route to check. */
export const batchSchema = z.unknown().transform((body): unknown[] => {
  if (!Array.isArray(body)) return [body];
  if (body.length > LIMITS.batch)
    throw new Problem(413, `The batch has ${body.length} records, but the limit is ${LIMITS.batch}. Send it in parts.`);
  return body;
});

/** How such a body is documented. */
export function oneOrMany(record: z.ZodType): z.ZodType {
  return z.union([record, z.array(record).max(LIMITS.batch)]);
}
