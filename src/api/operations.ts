import * as z from "zod";
import { cursorSchema } from "./page.ts";

export const actSchema = z.object({
  at: z.string(),
  act: z.string().describe("Such as bank.deleted or key.revoked"),
  bank: z.string().optional(),
  target: z.string().optional().describe("The id of the key or the webhook that it was done to. Never a learner's"),
  key: z.string().describe("The id of the key that did it, or admin"),
  request_id: z.string(),
});

export const actPageSchema = z.object({ acts: z.array(actSchema), cursor: cursorSchema });

export type Act = z.infer<typeof actSchema>;
export type ActPage = z.infer<typeof actPageSchema>;
