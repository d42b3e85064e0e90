import * as z from "zod";
import { LIMITS } from "../records/limits.ts";

/** The table of erasures that came while a backup was being taken. It grows meanwhile, so read it last. */
export const LATE_ERASURES = "late_erasures";

/** One of the objects that hold a bank. */
export const partNameSchema = z.string().regex(/^(bank|scorer|shard-\d{1,2})$/);

/** The first line of a backup: what it holds. */
export const backupContentsSchema = z.object({
  format: z.literal("itemwise-backup"),
  version: z.literal(1),
  id: z.uuid(),
  bank: z.string(),
  taken_at: z.string(),
  shards: z.int().min(1).max(LIMITS.shards),
  parts: z
    .array(z.object({ part: partNameSchema, schema: z.int().min(1), rows: z.record(z.string(), z.int().min(0)) }))
    .max(LIMITS.shards + 2),
});

const cellSchema = z.union([z.string(), z.number(), z.null(), z.object({ base64: z.base64() })]);

/** Each later line: some rows of one table. */
export const backupPageSchema = z.object({
  part: partNameSchema,
  table: z.string(),
  rows: z.array(z.array(cellSchema)),
  next: z.int().nullable().describe("The `after` of the table's next page"),
});

export type BackupContents = z.infer<typeof backupContentsSchema>;
export type BackupPage = z.infer<typeof backupPageSchema>;
export type Cell = z.infer<typeof cellSchema>;
