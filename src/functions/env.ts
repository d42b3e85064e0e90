import type { Bank } from "./bank/bank.ts";
import type { Directory } from "./directory.ts";
import type { Shard } from "./shard/shard.ts";

export interface Env {
  DIRECTORY: DurableObjectNamespace<Directory>;
  BANKS: DurableObjectNamespace<Bank>;
  SHARDS: DurableObjectNamespace<Shard>;
  ITEMWISE_API_KEY?: string;
}
