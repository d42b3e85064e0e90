import * as z from "zod";
import { backupContentsSchema, backupPageSchema, partNameSchema, type BackupContents } from "../../api/backups.ts";
import { bankViewSchema } from "../../api/banks.ts";
import type { Archived } from "../backup/archive.ts";
import { damaged, noRestore } from "../backup/restoring.ts";
import type { Env } from "../env.ts";
import { endLeases } from "../http/leases.ts";
import { route } from "../http/route.ts";
import { validate } from "../../api/validate.ts";
import { bankOf, directoryOf, scorerOf, shardOf } from "../objects.ts";
import { Problem } from "../../api/problem.ts";

/** A bank's watermarks must not run ahead of its shards' logs, nor a log name an item that the bank lacks. */
const BEFORE_THE_SHARDS = ["facts", "state_pages"];

function partNames(shards: number): string[] {
  return ["scorer", ...Array.from({ length: shards }, (_, shard) => `shard-${shard}`), "bank"];
}

function partOf(env: Env, uid: string, part: string): Archived {
  const shard = Number(part.slice("shard-".length));
  return (
    part === "bank" ? bankOf(env, uid) : part === "scorer" ? scorerOf(env, uid) : shardOf(env, uid, shard)
  ) as Archived;
}

function checkParts({ parts, shards }: BackupContents): void {
  if (String(parts.map(({ part }) => part)) !== String(partNames(shards)))
    throw damaged("its list of parts is not whole");
}

function taken(name: string): Problem {
  return new Problem(
    409,
    `There is already a bank ${JSON.stringify(name)}. Restore under another name, or delete it first.`,
  );
}

async function nameOf(env: Env, uid: string): Promise<string | undefined> {
  return (await directoryOf(env).banks()).find((bank) => bank.uid === uid)?.name;
}

/** Gives the restore's number of shards. */
async function prolong(env: Env, uid: string): Promise<number> {
  const shards = await directoryOf(env).prolongRestore(uid);
  if (shards === undefined) throw noRestore();
  return shards;
}

async function giveUp(env: Env, uid: string, shards: number): Promise<void> {
  await bankOf(env, uid).destroy(shards);
  await directoryOf(env).endRestore(uid);
}

/** Each step can be taken again, so a request that failed halfway can be sent again. */
async function open(env: Env, name: string, uid: string, { parts }: BackupContents): Promise<void> {
  await prolong(env, uid);
  for (const { part, rows } of parts) await partOf(env, uid, part).archive("finish", rows);
  const { shards } = await bankOf(env, uid).restored(name);
  if ((await directoryOf(env).enterBank(name, shards, uid)).uid === uid) return;
  await giveUp(env, uid, shards);
  throw taken(name);
}

const backups = "/v1/banks/{bank}/backups";
const restores = "/v1/banks/{bank}/restores";
const restoreId = (id: string): string => validate(z.uuid(), id, ["id"]);

export const backupRoutes = [
  route({
    method: "post",
    path: backups,
    summary: "Begin a backup: freeze a copy of the bank, and list what it holds",
    access: "admin",
    act: "backup.begun",
    reply: backupContentsSchema,
    async handle({ env, bank }) {
      const id = crypto.randomUUID();
      await bankOf(env, bank.uid).checkpoint();
      const parts: BackupContents["parts"] = [];
      await partOf(env, bank.uid, "bank").archive("freeze", id, BEFORE_THE_SHARDS);
      for (const part of partNames(bank.shards))
        parts.push({ part, ...(await partOf(env, bank.uid, part).archive("freeze", id)) });
      const taken_at = new Date().toISOString();
      return {
        format: "itemwise-backup" as const,
        version: 1 as const,
        id,
        bank: bank.name,
        taken_at,
        shards: bank.shards,
        parts,
      };
    },
  }),
  route({
    method: "get",
    path: `${backups}/{id}`,
    summary: "Read a page of a backup",
    access: "admin",
    query: z.object({ part: partNameSchema, table: z.string(), after: z.coerce.number().int().optional() }),
    reply: backupPageSchema,
    async handle({ env, bank, params, query: { part, table, after } }) {
      if (!partNames(bank.shards).includes(part)) throw new Problem(404, "part: this bank has no such part.");
      return { part, table, ...(await partOf(env, bank.uid, part).archive("read", params.id, table, after)) };
    },
  }),
  route({
    method: "delete",
    path: `${backups}/{id}`,
    summary: "End a backup, and drop its frozen copy",
    access: "admin",
    async handle({ env, bank, params }) {
      for (const part of partNames(bank.shards)) await partOf(env, bank.uid, part).archive("release", params.id);
    },
  }),
  route({
    method: "post",
    path: restores,
    summary: "Begin to restore a backup as a bank that does not exist yet",
    access: "admin",
    act: "restore.begun",
    makesBank: true,
    body: backupContentsSchema,
    reply: z.object({ id: z.uuid() }),
    async handle({ env, params, body }) {
      checkParts(body);
      if (await directoryOf(env).bank(params.bank)) throw taken(params.bank);
      const id = crypto.randomUUID();
      await directoryOf(env).beginRestore(id, body.shards);
      for (const { part, schema } of body.parts) await partOf(env, id, part).archive("begin", schema);
      return { id };
    },
  }),
  route({
    method: "post",
    path: `${restores}/{id}/pages`,
    summary: "Load a page of the backup",
    access: "admin",
    makesBank: true,
    body: backupPageSchema,
    async handle({ env, params, body }) {
      const uid = restoreId(params.id);
      await prolong(env, uid);
      await partOf(env, uid, body.part).archive("load", body.table, body.rows);
    },
  }),
  route({
    method: "post",
    path: `${restores}/{id}/finish`,
    summary: "Check that the whole backup has been loaded, and open the bank",
    access: "admin",
    act: "restore.finished",
    makesBank: true,
    body: backupContentsSchema,
    reply: bankViewSchema,
    async handle({ env, params, body }) {
      checkParts(body);
      const uid = restoreId(params.id);
      const opened = await nameOf(env, uid);
      if (opened === undefined) await open(env, params.bank, uid, body);
      else if (opened !== params.bank) throw noRestore();
      const bank = await bankOf(env, uid).configure(params.bank, {});
      endLeases();
      return bank;
    },
  }),
  route({
    method: "delete",
    path: `${restores}/{id}`,
    summary: "Give up a restore, and delete what it has loaded",
    access: "admin",
    makesBank: true,
    async handle({ env, params }) {
      const uid = restoreId(params.id);
      await giveUp(env, uid, await prolong(env, uid));
    },
  }),
];
