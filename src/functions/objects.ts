import type { Bank } from "./bank/bank.ts";
import type { Directory } from "./directory.ts";
import type { Env } from "./env.ts";
import type { Scorer } from "./scoring/scorer.ts";
import type { Shard } from "./shard/shard.ts";
import type { Webhook } from "./webhooks/webhook.ts";

/** An object as its callers see it: the same methods, each returning a promise. */
export type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

/** Without a hint, an object is made near its first caller, who may be far from its learners. It never moves. */
function placement({ ITEMWISE_LOCATION }: Env): DurableObjectNamespaceGetDurableObjectOptions | undefined {
  return ITEMWISE_LOCATION && { locationHint: ITEMWISE_LOCATION };
}

// Objects are named by a bank's random uid, so a bank that is deleted and made again shares nothing with its namesake.

export function directoryOf(env: Env): Remote<Directory> {
  return env.DIRECTORY.getByName("directory", placement(env)) as unknown as Remote<Directory>;
}

export function bankOf(env: Env, uid: string): Remote<Bank> {
  return env.BANKS.getByName(uid, placement(env)) as unknown as Remote<Bank>;
}

export function scorerOf(env: Env, uid: string): Remote<Scorer> {
  return env.SCORERS.getByName(uid, placement(env)) as unknown as Remote<Scorer>;
}

export function webhookOf(env: Env, uid: string, id: string): Remote<Webhook> {
  return env.WEBHOOKS.getByName(`${uid}/${id}`, placement(env)) as unknown as Remote<Webhook>;
}

export function shardOf(env: Env, uid: string, index: number): Remote<Shard> {
  return env.SHARDS.getByName(`${uid}/${index}`, placement(env)) as unknown as Remote<Shard>;
}

export function shardsOf(env: Env, bank: { uid: string; shards: number }): Remote<Shard>[] {
  return Array.from({ length: bank.shards }, (_, index) => shardOf(env, bank.uid, index));
}
