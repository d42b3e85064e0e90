import type { ApiClient } from "./api-client.ts";
import type { Connection } from "./kafka/connection.ts";
import type { Outgoing } from "./kafka/produce.ts";
import type { Metrics } from "./metrics.ts";
import type { Scope } from "./scope.ts";
import type { Names } from "./topics.ts";

/** What every part of a running stream works with, for as long as it holds one set of partitions. */
export interface Context {
  connection: Connection;
  send: (messages: Outgoing[]) => Promise<void>;
  api: ApiClient;
  names: Names;
  metrics: Metrics;
  scope: Scope;
}
