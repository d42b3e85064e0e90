/** Input past any of these is refused at once. */
export const LIMITS = {
  bodyBytes: 16 * 1024 * 1024,
  /** Room for the longest answer, with every character escaped. */
  tokenBodyBytes: 64 * 1024,
  batch: 1000,
  /** xAPI statements or Caliper events in one request. A forwarder sends its backlog in large batches. */
  events: 10_000,
  idLength: 512,
  answerLength: 4000,
  textLength: 50_000,
  traceLength: 400_000,
  /** One item as JSON, traces included. A Durable Object row holds 2 MB. */
  itemBytes: 1_500_000,
  /** How deep an item's metadata may nest. */
  metadataLevels: 32,
  /** A response's metadata, as JSON. */
  responseMetadata: 4000,
  cohortsPerLearner: 32,
  prerequisitesPerTopic: 100,
  /** As JSON. Settings are stored in one row. */
  prerequisitesLength: 500_000,
  /** Attempts in a row at one item, by a learner token in practice. */
  tokenAttempts: 10,
  quotas: 1000,
  options: 26,
  traces: 32,
  ratings: 32,
  topicsPerItem: 16,
  /** Removed items keep their numbers, so they count too. */
  itemsPerBank: 200_000,
  /** With more, a bank and its refit would not fit in a Cloudflare isolate's 128 MB. */
  itemsOnCloudflare: 50_000,
  topicsPerBank: 20_000,
  responsesPerLearner: 200_000,
  candidates: 10_000,
  count: 100,
  webhooks: 16,
  shards: 64,
} as const;
