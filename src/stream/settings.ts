import { readFileSync } from "node:fs";
import type { ConnectionOptions } from "node:tls";
import { InputError } from "../records/input-error.ts";

const MECHANISMS = ["plain", "scram-sha-256", "scram-sha-512"];
const DEFAULT_PORT = 9092;

export interface KafkaSettings {
  brokers: string[];
  tls?: ConnectionOptions;
  sasl?: { mechanism: string; username: string; password: string };
}

type Variables = Record<string, string | undefined>;

/** How to reach the cluster. These are variables and not options, to keep the password out of the process list. */
export function kafkaSettings(variables: Variables): KafkaSettings {
  const get = (name: string): string | undefined => variables[`ITEMWISE_KAFKA_${name}`] || undefined;
  const brokers = get("BROKERS")
    ?.split(/[\s,]+/)
    .filter(Boolean);
  if (!brokers?.length)
    throw new InputError("Set ITEMWISE_KAFKA_BROKERS, such as 127.0.0.1:9092, here and for the server.");
  return { brokers: brokers.map(address), tls: tlsOf(get), sasl: saslOf(get) };
}

function address(broker: string): string {
  const [, host, port = DEFAULT_PORT] = /^(?:plaintext:\/\/)?([\w.-]+)(?::(\d+))?$/i.exec(broker) ?? [];
  if (!host || Number(port) > 65_535)
    throw new InputError(`ITEMWISE_KAFKA_BROKERS has ${JSON.stringify(broker)}. Write HOST:PORT, with commas between.`);
  return `${host}:${port}`;
}

function tlsOf(get: (name: string) => string | undefined): ConnectionOptions | undefined {
  const [ca, cert, key] = ["CA", "CERT", "KEY"].map((name) => get(name)).map((path) => path && readFileSync(path));
  // A password never goes in the clear unless that is asked for.
  const tls = get("TLS")?.toLowerCase() ?? String(Boolean(ca || cert || get("PASSWORD")));
  if (!["true", "1", "false", "0"].includes(tls))
    throw new InputError(`ITEMWISE_KAFKA_TLS is ${JSON.stringify(tls)}. Set it to true or false.`);
  return tls === "true" || tls === "1" ? { ca, cert, key } : undefined;
}

function saslOf(get: (name: string) => string | undefined): KafkaSettings["sasl"] {
  const [username, password, given] = [get("USERNAME"), get("PASSWORD"), get("SASL")];
  if (!username && !password && !given) return undefined;
  if (!username || !password)
    throw new InputError("SASL needs both ITEMWISE_KAFKA_USERNAME and ITEMWISE_KAFKA_PASSWORD.");
  const mechanism = given?.toLowerCase() ?? "plain";
  if (!MECHANISMS.includes(mechanism))
    throw new InputError(`ITEMWISE_KAFKA_SASL is ${JSON.stringify(given)}. Use one of ${MECHANISMS.join(", ")}.`);
  return { mechanism, username, password };
}
