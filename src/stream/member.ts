import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { backOff } from "../pacing.ts";
import { InputError } from "../records/input-error.ts";
import type { Context } from "./context.ts";
import { ApiClient, type ApiAddress } from "./api-client.ts";
import { Connection, isWarmingUp, refusalIn } from "./kafka/connection.ts";
import { consume, type Membership, type Tenure } from "./kafka/consume.ts";
import { openSender } from "./kafka/produce.ts";
import type { Metrics } from "./metrics.ts";
import type { KafkaSettings } from "./settings.ts";
import { ensureTopics, type Names } from "./topics.ts";

/** What the processor and the bridge of one process share. */
export interface Surroundings {
  kafka: KafkaSettings;
  api: ApiAddress;
  names: Names;
  /** For topics that have to be made. */
  partitions: number;
  sessionMs: number;
  metrics: Metrics;
  say: (message: string) => void;
  /** Like `say`, for trouble that may go on for a long time. */
  warn: (trouble: string) => void;
  stopping: AbortSignal;
}

export interface Role extends Pick<Membership, "group" | "topic" | "fetchSizes" | "concurrency"> {
  /** Called before each time that it joins the group. */
  prepare(connection: Connection): Promise<Part>;
}

interface Part {
  clientId?: string;
  begin(context: Context, partitions: number[]): Tenure;
}

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [200, 3000];

/**
 * Plays a role in a consumer group until the process stops. There is one answer to any failure: drop every connection and
 * all that is in memory, and start as a new process would. Only settings that have never worked end it.
 */
export async function keepMember(surroundings: Surroundings, role: Role): Promise<void> {
  const { kafka, metrics, warn, stopping } = surroundings;
  let [joined, failures] = [false, 0];
  while (!stopping.aborted) {
    const connection = new Connection(kafka);
    try {
      await attend(surroundings, role, connection, () => ([joined, failures] = [true, 0]));
    } catch (error) {
      const refusal = refusalIn(error);
      if (refusal && (!joined || error instanceof InputError)) throw refusal;
      if (stopping.aborted) return;
      metrics.restarts.inc();
      if (!isWarmingUp(error))
        warn(
          `${role.topic} at ${kafka.brokers.join(",")}: ${(error as Error).message.replace(/\.$/, "")}. Trying again.`,
        );
    } finally {
      connection.close();
    }
    await sleep(backOff(failures++, FIRST_RETRY_MS, LAST_RETRY_MS), undefined, { signal: stopping }).catch(() => {});
  }
}

async function attend(
  surroundings: Surroundings,
  role: Role,
  connection: Connection,
  onJoin: () => void,
): Promise<void> {
  const { names, metrics, sessionMs, say, warn, stopping } = surroundings;
  const { topic } = role;
  const prepare = async (): Promise<Part & Pick<Context, "send">> => {
    await ensureTopics(connection, names, surroundings.partitions);
    return { ...(await role.prepare(connection)), send: await openSender(connection) };
  };
  const over = new AbortController();
  const stopped = once(stopping, "abort", { signal: over.signal }).catch(() => {});
  try {
    const part = await Promise.race([prepare(), connection.failed, stopped.then(() => undefined)]);
    if (!part) return;
    const { send, clientId } = part;
    const assigned: Membership["assigned"] = (partitions, scope) => {
      onJoin();
      say(`Reading ${topic}: ${partitions.length > 0 ? `partitions ${partitions.join(", ")}` : "standing by"}.`);
      metrics.assignments.inc({ topic });
      for (const partition of partitions) {
        metrics.lag.set({ topic, partition }, 0);
        scope.onEnd(() => metrics.lag.remove({ topic, partition }));
      }
      const api = new ApiClient(surroundings.api, scope, warn);
      const tenure = part.begin({ connection, send, api, names, metrics, scope }, partitions);
      return {
        finish: async () => tenure.finish?.(),
        async take(delivery) {
          const labels = { topic, partition: delivery.partition };
          metrics.lag.set(labels, delivery.lag + delivery.messages.length);
          await tenure.take(delivery);
          if (!scope.signal.aborted) metrics.lag.set(labels, delivery.lag);
        },
      };
    };
    await consume(connection, { ...role, clientId, sessionMs, assigned }, stopped);
  } finally {
    over.abort();
  }
}
