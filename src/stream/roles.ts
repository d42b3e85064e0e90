import { hash53 } from "../records/hash.ts";
import { LANES } from "../api/lanes.ts";
import { bankPath, Bridge, type BridgeRoute } from "./bridge/bridge.ts";
import { ApiClient } from "./api-client.ts";
import { partitionCounts, pinStart, type Start } from "./kafka/admin.ts";
import type { Connection } from "./kafka/connection.ts";
import { FETCH_SIZES, type FetchSizes } from "./kafka/consume.ts";
import type { Role, Surroundings } from "./member.ts";
import { clientIdFor, requireFreePrefix } from "./prefix-owner.ts";
import { Processor } from "./processor.ts";
import { Scope } from "./scope.ts";

/** Requests in flight to the bank. Each partition has one, which keeps a learner's responses in order. */
const BRIDGE_CONCURRENCY = 4;
/** A fetch is decompressed whole, and events can be thirty times their compressed size. */
const BRIDGE_FETCH_SIZES: FetchSizes = { maxBytesPerPartition: 2 ** 19, maxBytes: 2 ** 20 };

/** For calls that are made before joining a group. */
function apiFor({ api, warn }: Surroundings, connection: Connection): ApiClient {
  const scope = new Scope(connection.fail);
  scope.spawn(connection.failed);
  return new ApiClient(api, scope, warn);
}

export function processorRole(surroundings: Surroundings): Role {
  const { names, partitions, sessionMs } = surroundings;
  return {
    group: names.processors,
    topic: names.evidence,
    fetchSizes: FETCH_SIZES,
    concurrency: LANES,
    async prepare(connection) {
      const { server } = await apiFor(surroundings, connection).changes("");
      await requireFreePrefix(connection, names, server, 2 * sessionMs);
      return {
        clientId: clientIdFor(server),
        begin: (context, held) => new Processor(context, held, { server, partitions }),
      };
    },
  };
}

/** It makes the bank at the start if there is none, but never brings back one that is deleted later. */
export function bridgeRole(surroundings: Surroundings, route: BridgeRoute, start: Start): Role {
  const { topic, bank } = route;
  const group = `${surroundings.names.bridge}.${topic}.${/^[\w.-]{1,64}$/.test(bank) ? bank : hash53(bank)}`;
  let made = false;
  return {
    group,
    topic,
    fetchSizes: BRIDGE_FETCH_SIZES,
    concurrency: BRIDGE_CONCURRENCY,
    async prepare(connection) {
      const [count] = await partitionCounts(connection, [topic]);
      if (!count) throw new Error("There is no such topic");
      await pinStart(connection, group, topic, start);
      if (!made) await apiFor(surroundings, connection).insist("PUT", bankPath(bank));
      made = true;
      return { begin: (context) => new Bridge(context, route) };
    },
  };
}
