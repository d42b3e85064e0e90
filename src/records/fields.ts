import * as z from "zod";
import { LIMITS } from "./limits.ts";

/** Any text that names something. It is compared and returned exactly as given. */
export const idSchema = z
  .string()
  .min(1, "must not be empty")
  .max(LIMITS.idLength, `must be at most ${LIMITS.idLength} characters`)
  .refine((id) => !/\p{Surrogate}/u.test(id), "must be well-formed Unicode");

export const beliefSchema = z.object({ mean: z.number(), sd: z.number() }).describe("In logits");
