import { hash53 } from "../../records/hash.ts";
import type { BankEntry } from "../directory.ts";
import type { Env } from "../env.ts";
import { keyIdOf, type Caller } from "../http/caller.ts";
import { shardOf, type Remote } from "../objects.ts";
import type { Routing } from "../shard/admission.ts";
import type { ShardPage } from "../shard/read-back.ts";
import type { Shard } from "../shard/shard.ts";

function shardIndex(bank: BankEntry, learner: string): number {
  return hash53(learner) % bank.shards;
}

export function routingFor({ shards }: BankEntry, caller: Caller): Routing {
  const token = caller.scope === "learner" ? { learner: caller.learner, issued: caller.issued ?? 0 } : undefined;
  return { shards, key: keyIdOf(caller), token };
}

export function shardFor(env: Env, bank: BankEntry, learner: string): Remote<Shard> {
  return shardOf(env, bank.uid, shardIndex(bank, learner));
}

/** Sends each shard its learners' records, in their order. `positions` are those records' places in `records`. */
export function scatter<Entry extends { learner: string }, Result>(
  env: Env,
  bank: BankEntry,
  records: (Entry | undefined)[],
  send: (shard: Remote<Shard>, part: Entry[], positions: number[]) => Promise<Result>,
): Promise<Result[]> {
  const parts = new Map<number, number[]>();
  for (let position = 0; position < records.length; position++) {
    const record = records[position];
    if (!record) continue;
    const index = shardIndex(bank, record.learner);
    (parts.get(index) ?? parts.set(index, []).get(index)!).push(position);
  }
  return Promise.all(
    [...parts].map(([index, positions]) =>
      send(
        shardOf(env, bank.uid, index),
        positions.map((position) => records[position]!),
        positions,
      ),
    ),
  );
}

/** A page of a list that is spread over the shards. It takes evenly from each, which keeps it near the order of arrival. */
export async function gather<Entry>(
  env: Env,
  bank: BankEntry,
  { cursor, limit }: { cursor?: string; limit: number },
  read: (shard: Remote<Shard>, after: number, limit: number) => Promise<ShardPage<Entry>>,
): Promise<{ entries: Entry[]; cursor: string | null }> {
  const given = cursor ? cursor.split(".").map(Number) : [];
  const places = Array.from({ length: bank.shards }, (_, shard) => given[shard] ?? 0);
  const entries: Entry[] = [];
  let open = [...places.keys()];
  let full = false;
  while (open.length > 0 && entries.length < limit && !full) {
    const room = limit - entries.length;
    const asked = open.slice(0, room);
    const pages = await Promise.all(
      asked.map((shard) => read(shardOf(env, bank.uid, shard), places[shard], Math.floor(room / asked.length))),
    );
    for (const [index, page] of pages.entries()) {
      entries.push(...page.entries);
      places[asked[index]] = page.after;
      if (!page.more) open = open.filter((shard) => shard !== asked[index]);
    }
    // Erased entries leave a page short. It is handed over as it is, so that a long gap cannot make one request long.
    full = pages.every(({ more }) => more);
  }
  return { entries, cursor: open.length > 0 ? places.join(".") : null };
}
