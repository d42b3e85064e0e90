import type { BankOffsets } from "../../../src/api/stream.ts";
import { ApiClient, type ApiAddress } from "../../../src/stream/api-client.ts";
import type { Connection } from "../../../src/stream/kafka/connection.ts";
import { openSender } from "../../../src/stream/kafka/produce.ts";
import { Metrics } from "../../../src/stream/metrics.ts";
import { Relay } from "../../../src/stream/relay.ts";
import { Scope } from "../../../src/stream/scope.ts";
import { ensureTopics, type Names } from "../../../src/stream/topics.ts";
import pLimit from "p-limit";

/** Relays the backlog of a server's only bank this many times. Nothing folds it, so each relay starts from the same marks. */
export async function relayRepeatedly(
  connection: Connection,
  names: Names,
  address: ApiAddress,
  times: number,
): Promise<void> {
  const [partitions, send] = [await ensureTopics(connection, names, 8), await openSender(connection)];
  for (let time = 0; time < times; time++) {
    const [scope, metrics] = [new Scope(console.error), new Metrics()];
    const api = new ApiClient(address, scope, console.error);
    const [uid] = (await api.changes("")).banks!;
    let backlog = Infinity;
    const update = ({ shards }: BankOffsets): void => void (backlog = shards.reduce((sum, { head }) => sum + head, 0));
    new Relay(
      { connection, send, api, names, metrics, scope },
      { uid, partitions, inTurn: pLimit(8) },
      { update },
    ).wake();
    while ((await metrics.relayed.get()).values[0].value < backlog) await scope.sleep(10);
    scope.end();
  }
}
