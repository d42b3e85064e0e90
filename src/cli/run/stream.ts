import type { AddressInfo } from "node:net";
import { idSchema } from "../../records/fields.ts";
import { InputError } from "../../records/input-error.ts";
import { messageReader } from "../../stream/bridge/message-reader.ts";
import type { Start } from "../../stream/kafka/admin.ts";
import { keepMember, type Role, type Surroundings } from "../../stream/member.ts";
import { Metrics } from "../../stream/metrics.ts";
import { bridgeRole, processorRole } from "../../stream/roles.ts";
import { kafkaSettings } from "../../stream/settings.ts";
import { namesUnder } from "../../stream/topics.ts";
import { credentials } from "../connect.ts";
import type { ConnectOptions } from "../options.ts";

export interface StreamOptions extends ConnectOptions {
  prefix: string;
  partitions: number;
  sessionTimeout: number;
  metricsPort?: number;
  metricsHost: string;
  topic?: string;
  bank?: string;
  from: Start;
  map?: Record<string, string>;
  bridgeOnly?: boolean;
}

const REPEAT_MS = 60_000;

/** Says each trouble at most once a minute. */
function warner(): (trouble: string) => void {
  const said = new Set<string>();
  return (trouble) => {
    if (said.has(trouble)) return;
    said.add(trouble);
    setTimeout(() => said.delete(trouble), REPEAT_MS).unref();
    console.error(trouble);
  };
}

function rolesOf({ topic, bank, from, map, bridgeOnly }: StreamOptions, surroundings: Surroundings): Role[] {
  const roles = bridgeOnly ? [] : [processorRole(surroundings)];
  if (topic === undefined && bank === undefined && !map && !bridgeOnly && from === "earliest") return roles;
  if (topic === undefined || !idSchema.safeParse(bank).success)
    throw new InputError("To read your own topic, give both --topic and --bank.");
  if (Object.values(surroundings.names).includes(topic))
    throw new InputError(
      `--topic is ${topic}, which is one of Itemwise's own. Give the topic that holds your responses.`,
    );
  return [...roles, bridgeRole(surroundings, { topic, bank: bank!, read: messageReader(map) }, from)];
}

/** Runs until SIGINT or SIGTERM, and then commits and leaves its groups. */
export async function runStream(options: StreamOptions): Promise<void> {
  const stop = new AbortController();
  const surroundings: Surroundings = {
    kafka: kafkaSettings(process.env),
    api: credentials(options),
    names: namesUnder(options.prefix),
    partitions: options.partitions,
    sessionMs: Math.round(1000 * options.sessionTimeout),
    metrics: new Metrics(),
    say: console.error,
    warn: warner(),
    stopping: stop.signal,
  };
  const roles = rolesOf(options, surroundings);
  if (options.metricsPort !== undefined) {
    const server = await surroundings.metrics.serve(options.metricsPort, options.metricsHost);
    console.error(`Metrics: http://${options.metricsHost}:${(server.address() as AddressInfo).port}/metrics`);
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  const members = roles.map((role) => keepMember(surroundings, role).finally(() => stop.abort()));
  await Promise.allSettled(members);
  await Promise.all(members);
  // The Kafka client may still have retries scheduled.
  process.exit(0);
}
