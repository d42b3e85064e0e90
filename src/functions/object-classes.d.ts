/**
 * The class behind each Durable Object binding. Objects call one another in both directions, so these types are declared
 * globally, as `wrangler types` declares them, and no object needs to import one that calls it.
 */
interface ObjectClasses {
  Directory: import("./directory.ts").Directory;
  Bank: import("./bank/bank.ts").Bank;
  Shard: import("./shard/shard.ts").Shard;
  Scorer: import("./scoring/scorer.ts").Scorer;
  Webhook: import("./webhooks/webhook.ts").Webhook;
}
