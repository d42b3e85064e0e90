import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../records/input-error.ts";
import { clientIdsIn } from "./kafka/admin.ts";
import type { Connection } from "./kafka/connection.ts";
import type { Names } from "./topics.ts";

const MARK = "itemwise.";
const POLL_MS = 500;

/**
 * A processor's client id names its server. Two servers' processors in one group would each be dealt some of the other's
 * evidence, and take the other's banks for deleted ones.
 */
export function clientIdFor(server: string): string {
  return MARK + server;
}

async function strangers(connection: Connection, names: Names, server: string): Promise<string[]> {
  const members = await clientIdsIn(connection, names.processors);
  return members.filter((id) => id.startsWith(MARK) && id !== clientIdFor(server));
}

/** Call it before joining. It waits a while, as a process that was killed stays in its group until its session ends. */
export async function requireFreePrefix(
  connection: Connection,
  names: Names,
  server: string,
  patienceMs: number,
): Promise<void> {
  const end = Date.now() + patienceMs;
  while ((await strangers(connection, names, server)).length > 0) {
    if (Date.now() > end)
      throw new InputError(
        `The group ${names.processors} is streaming for another Itemwise server. Give each server its own --prefix.`,
      );
    await sleep(POLL_MS);
  }
}

/** Call it after joining. Of two servers' processors that joined at once, this fails one's. */
export async function settleTie(connection: Connection, names: Names, server: string): Promise<void> {
  if ((await strangers(connection, names, server)).some((id) => id < clientIdFor(server)))
    throw new Error("Another server's stream has joined under this prefix");
}
