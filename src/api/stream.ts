import * as z from "zod";
import { LIMITS } from "../records/limits.ts";
import { LANES } from "./lanes.ts";

/** How long a request may be held open for a change. */
export const LONGEST_WAIT_MS = 20_000;

const count = z.int().min(0);
const marks = z.array(count).max(LIMITS.shards);

export const changesSchema = z.object({
  layout: z.string().describe("The widths of evidence and states, which `stream` must share"),
  server: z.string().describe("Tells this server and its data from any other"),
  cursor: z.string(),
  stirred: z.array(z.string()).describe("The uids of banks that may have something to send"),
  banks: z.array(z.string()).optional().describe("Every bank's uid, at first and after one is deleted"),
});

export const offsetsSchema = z.object({
  bank: z.string(),
  epoch: z.string(),
  cursor: z.string(),
  version: z.number().describe("Of the estimates"),
  shards: z
    .array(z.object({ head: count, mark: count }))
    .describe("The newest evidence, and the newest that is folded"),
});

export const estimatePageSchema = z.object({
  version: z.number(),
  next: z.int().optional(),
  rows: z
    .array(z.tuple([z.int(), z.string(), z.number(), z.number(), z.number(), z.number(), z.number()]))
    .describe("Number, id, difficulty, its sd, discrimination, guessing, responses"),
});

/** The header of a frame of states: for each lane, its watermarks and the items whose states follow, in order. */
export const laneStatesSchema = z.object({
  epoch: z.string(),
  lanes: z.array(z.object({ lane: count.max(LANES - 1), marks, items: z.array(count) })).max(LANES),
});

export const fedSchema = z.object({
  behind: z.array(count).describe("Lanes that the bank already has newer states for"),
});

/** The header of a frame of evidence rows, the last of which has the sequence number `last`. */
export const logRangeSchema = z.object({
  epoch: z.string(),
  shard: count.max(LIMITS.shards - 1),
  after: count,
  last: count,
});

export type Changes = z.infer<typeof changesSchema>;
export type BankOffsets = z.infer<typeof offsetsSchema>;
export type EstimatePage = z.infer<typeof estimatePageSchema>;
export type LaneStates = z.infer<typeof laneStatesSchema>;
export type LogRange = z.infer<typeof logRangeSchema>;
