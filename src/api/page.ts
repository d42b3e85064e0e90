import * as z from "zod";
import { LIMITS } from "../records/limits.ts";

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.batch).default(100),
  cursor: z
    .string()
    .regex(/^(\d{1,15}(\.\d{1,15}){0,63})?$/, "must be the cursor of an earlier page")
    .optional(),
});

export const cursorSchema = z.string().nullable().describe("Pass it back for the next page. Null on the last");
