export interface Env {
  DIRECTORY: DurableObjectNamespace;
  BANKS: DurableObjectNamespace;
  SHARDS: DurableObjectNamespace;
  SCORERS: DurableObjectNamespace;
  WEBHOOKS: DurableObjectNamespace;
  INFERENCE?: Fetcher;
  TRAINING?: Fetcher;
  /** Set by `itemwise serve`, whose other Workers listen on loopback. */
  ITEMWISE_INFERENCE_SECRET?: string;
  /** Set by `itemwise serve`: a hash of its host and data folder, which tells a copy of the data from the original. */
  ITEMWISE_PLACE?: string;
  /** Set by `itemwise serve`: its limit on open files, if that is low enough to be reached. */
  ITEMWISE_OPEN_FILES?: string;
  ITEMWISE_API_KEY?: string;
  /** The operator's ceiling on every bank's `daily_tokens`. */
  ITEMWISE_MAX_DAILY_TOKENS?: string;
  /** The most items that a bank takes. `itemwise serve` raises it, as it has no ceiling on memory. */
  ITEMWISE_MAX_ITEMS?: string;
  /** The region in which Cloudflare should make new objects. */
  ITEMWISE_LOCATION?: DurableObjectLocationHint;
  /** `all` logs every request, and not only those that fail. */
  ITEMWISE_LOG?: string;
  /** If set, banks leave the folding to `itemwise stream`. The Worker itself never connects to a broker. */
  ITEMWISE_KAFKA_BROKERS?: string;
}
