import type { Env } from "./env.ts";

/** An object as its callers see it: the same methods, each returning a promise. */
export type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

export type Stub<Name extends keyof ObjectClasses> = Remote<ObjectClasses[Name]>;

/** Without a hint, an object is made near its first caller, who may be far from its learners. It never moves. */
function placement({ ITEMWISE_LOCATION }: Env): DurableObjectNamespaceGetDurableObjectOptions | undefined {
  return ITEMWISE_LOCATION && { locationHint: ITEMWISE_LOCATION };
}

// Objects are named by a bank's random uid, so a bank that is deleted and made again shares nothing with its namesake.

export function directoryOf(env: Env): Stub<"Directory"> {
  return env.DIRECTORY.getByName("directory", placement(env)) as unknown as Stub<"Directory">;
}

export function bankOf(env: Env, uid: string): Stub<"Bank"> {
  return env.BANKS.getByName(uid, placement(env)) as unknown as Stub<"Bank">;
}

export function scorerOf(env: Env, uid: string): Stub<"Scorer"> {
  return env.SCORERS.getByName(uid, placement(env)) as unknown as Stub<"Scorer">;
}

export function webhookOf(env: Env, uid: string, id: string): Stub<"Webhook"> {
  return env.WEBHOOKS.getByName(`${uid}/${id}`, placement(env)) as unknown as Stub<"Webhook">;
}

export function shardOf(env: Env, uid: string, index: number): Stub<"Shard"> {
  return env.SHARDS.getByName(`${uid}/${index}`, placement(env)) as unknown as Stub<"Shard">;
}

export function shardsOf(env: Env, bank: { uid: string; shards: number }): Stub<"Shard">[] {
  return Array.from({ length: bank.shards }, (_, index) => shardOf(env, bank.uid, index));
}
