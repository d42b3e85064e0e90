import * as z from "zod";
import { idSchema } from "../records/fields.ts";
import { cursorSchema } from "./page.ts";

/** What a client says of its import. */
export const importNoteSchema = z.object({
  file: z.string().max(1000).optional(),
  kind: z.enum(["items", "responses", "learners"]).optional(),
  changed: z.int().min(0).optional().describe("How many records it added or replaced. Missing until it has ended"),
});

export const importViewSchema = importNoteSchema.extend({
  id: z.string(),
  started_at: z.string(),
  undone_at: z.string().nullable(),
});

export const importPageSchema = z.object({ imports: z.array(importViewSchema), cursor: cursorSchema });

export const undoneSchema = importViewSchema.extend({
  items: z.object({
    restored: z.int().describe("Items that are again as they were before"),
    removed: z.int().describe("Items that the import had brought"),
    kept: z.int().describe("Items that it had brought, and that stay because they have other responses"),
  }),
});

export const importQuerySchema = z.object({
  import: idSchema.optional().describe("The import that this is part of, and that takes it back when it is undone"),
});

export type ImportNote = z.infer<typeof importNoteSchema>;
export type ImportView = z.infer<typeof importViewSchema>;
export type ImportPage = z.infer<typeof importPageSchema>;
export type Undone = z.infer<typeof undoneSchema>;
