/**
 * Corrections that span a bank's objects. The Worker calls each in turn, a short step at a time, so no chain of calls
 * grows long. Every step can be run again, so a correction that was cut short is finished by sending it again.
 */
import type { Undone } from "../../api/imports.ts";
import type { Merged } from "../../api/learners.ts";
import type { VoidReceipt } from "../../api/responses.ts";
import { bankPart } from "../bank/parts.ts";
import type { Call } from "../http/route.ts";
import { addVoidVerdicts, readNames } from "../../api/reading.ts";
import { shardsOf, type Remote } from "../objects.ts";
import { Problem } from "../../api/problem.ts";
import type { Searched } from "../shard/retracting.ts";
import type { Shard } from "../shard/shard.ts";
import { scatter, shardFor } from "./sharding.ts";

type AnyCall = Call<unknown, unknown>;

export async function voidResponses({ env, bank }: AnyCall, batch: unknown[]): Promise<VoidReceipt> {
  const { names, receipt } = readNames(batch);
  await scatter(env, bank, names, async (shard, part, positions) =>
    addVoidVerdicts(receipt, await shard.void(part), positions),
  );
  return receipt;
}

/** Voids the responses that have these ids. For each id that it finds, it says whether the response counted until now. */
export async function voidByIds(call: AnyCall, ids: string[]): Promise<Map<string, boolean>> {
  return new Map(await searchLogs(call, (shard, after) => shard.voidByIds(ids, after)));
}

export async function undoImport(call: AnyCall, id: string): Promise<Undone> {
  const imports = bankPart(call.env, call.bank.uid, "imports");
  const brought = await imports.itemsBroughtBy(id);
  await Promise.all(
    shardsOf(call.env, call.bank).map(async (shard) => {
      while (await shard.undo(id));
    }),
  );
  const answered =
    brought.length > 0 ? await searchLogs(call, (shard, after) => shard.answeredAmong(brought, after)) : [];
  return imports.undo(id, [...new Set(answered)]);
}

/** Removes an item with its responses. It stays, retired, until they are gone, so that one cut short can be sent again. */
export async function removeItem(call: AnyCall, id: string): Promise<void> {
  const editor = bankPart(call.env, call.bank.uid, "editor");
  const item = await editor.retire(id);
  const withdraw = (): Promise<unknown> => searchLogs(call, (shard, after) => shard.withdrawItems([item], after));
  await withdraw();
  await editor.remove(item);
  // For any that came meanwhile.
  await withdraw();
}

export async function mergeLearners({ env, bank }: AnyCall, into: string, from: string): Promise<Merged> {
  if (from === into) throw new Problem(422, "from: it is this learner's own id. Give the other one.");
  const [source, target] = [shardFor(env, bank, from), shardFor(env, bank, into)];
  const merged = { moved: 0, duplicates: 0 };
  for (let part = await source.handOver(from); part;) {
    const moved = await target.adopt(into, part);
    merged.moved += moved;
    merged.duplicates += part.responses.length - moved;
    part = (await source.release(from, part)) ? await source.handOver(from) : undefined;
  }
  const learner = await target.learner({ shards: bank.shards }, into);
  if (!learner) throw new Problem(404, "This bank has neither of these learners.");
  return { ...learner, ...merged };
}

async function searchLogs<Found>(
  { env, bank }: AnyCall,
  step: (shard: Remote<Shard>, after: number) => Promise<Searched<Found>>,
): Promise<Found[]> {
  const parts: Found[][] = [];
  await Promise.all(
    shardsOf(env, bank).map(async (shard) => {
      for (let after: number | undefined = 0; after !== undefined;) {
        const { found, next }: Searched<Found> = await step(shard, after);
        parts.push(found);
        after = next;
      }
    }),
  );
  return parts.flat();
}
