import * as z from "zod";
import { idSchema } from "../records/fields.ts";
import { cursorSchema } from "./page.ts";

export const keyRequestSchema = z.strictObject({ bank: idSchema, scope: z.enum(["read", "write"]) });
export const keyInfoSchema = z.object({ id: z.string(), ...keyRequestSchema.shape, created_at: z.string() });
export const newKeySchema = keyInfoSchema.extend({ key: z.string().describe("Shown only now: just its hash is kept") });

export const tokenRequestSchema = z.strictObject({
  learner: idSchema,
  session: idSchema.optional().describe("The test that the token takes. A token cannot start another"),
  expires_in: z.int().min(1).max(604_800).default(3600).describe("Seconds"),
});
export const tokenSchema = z.object({ token: z.string(), expires_at: z.string() });

export type KeyInfo = z.infer<typeof keyInfoSchema>;

const actSchema = z.object({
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
