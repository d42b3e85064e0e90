import type { Bank } from "./bank/bank.ts";
import type { Directory } from "./directory.ts";
import type { Shard } from "./shard/shard.ts";

export interface Env {
  DIRECTORY: DurableObjectNamespace<Directory>;
  BANKS: DurableObjectNamespace<Bank>;
  SHARDS: DurableObjectNamespace<Shard>;
  ITEMWISE_API_KEY?: string;
  /** If set, banks leave the folding to `itemwise stream`. The Worker itself never connects to a broker. */
  ITEMWISE_KAFKA_BROKERS?: string;
}
