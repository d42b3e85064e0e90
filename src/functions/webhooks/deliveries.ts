import type { Delivery, DeliveryPage, EventType, WebhookView } from "../../api/webhooks.ts";
import type { Attempt } from "./send.ts";

export const DELIVERIES_TABLE = `
  CREATE TABLE deliveries (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, type TEXT NOT NULL, item TEXT NOT NULL,
    created INTEGER NOT NULL, state TEXT NOT NULL, due INTEGER, failures INTEGER NOT NULL, attempts TEXT NOT NULL,
    body TEXT NOT NULL);
  CREATE INDEX deliveries_due ON deliveries (state, due);`;

/** An event as it is sent. */
export type Message = { id: string; type: EventType; item: string; body: string };
export type DueMessage = Pick<Message, "id" | "body"> & { failures: number; attempts: string };
type LogRow = Omit<Message, "body"> &
  Pick<Delivery, "state"> & { number: number; created: number; due: number | null; attempts: string };

const KEPT_MS = 30 * 86_400_000;
const KEPT_ATTEMPTS = 20;

/** One receiver's deliveries: both its queue and its log. */
export class Deliveries {
  constructor(private readonly sql: SqlStorage) {}

  /** A message that comes twice is entered once. Old entries make room as new ones come. */
  add(messages: Message[], state: "pending" | "failed", now: number): void {
    for (const { id, type, item, body } of messages) {
      const values = [id, type, item, now, state, state === "pending" ? now : null, body];
      this.sql.exec("INSERT OR IGNORE INTO deliveries VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, '[]', ?)", ...values);
    }
    this.sql.exec(
      `DELETE FROM deliveries WHERE number IN (SELECT number FROM deliveries ORDER BY number LIMIT ?)
       AND created < ? AND +state != 'pending'`,
      2 * messages.length,
      now - KEPT_MS,
    );
  }

  /** The pending delivery that is due first, apart from those that are under way. */
  next(busy: Iterable<string>): (DueMessage & { due: number }) | undefined {
    return this.sql
      .exec<DueMessage & { due: number }>(
        `SELECT id, body, failures, attempts, due FROM deliveries
         WHERE state = 'pending' AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY due LIMIT 1`,
        JSON.stringify([...busy]),
      )
      .toArray()[0];
  }

  record({ id, attempts }: DueMessage, attempt: Attempt, state: Delivery["state"], due: number | null): void {
    const log = JSON.stringify([...(JSON.parse(attempts) as Attempt[]), attempt].slice(-KEPT_ATTEMPTS));
    const query = "UPDATE deliveries SET state = ?, due = ?, failures = failures + 1, attempts = ? WHERE id = ?";
    this.sql.exec(query, state, due, log, id);
  }

  failPending(): void {
    this.sql.exec("UPDATE deliveries SET state = 'failed', due = NULL WHERE state = 'pending'");
  }

  /** Makes these deliveries, or all undelivered ones, due now with a fresh schedule. Gives how many there were. */
  requeue(ids: string[] | undefined, now: number): number {
    const update = "UPDATE deliveries SET state = 'pending', due = ?, failures = 0 WHERE";
    if (ids) this.sql.exec(`${update} id IN (SELECT value FROM json_each(?))`, now, JSON.stringify(ids));
    else this.sql.exec(`${update} state != 'delivered'`, now);
    return this.sql.exec<{ count: number }>("SELECT changes() AS count").one().count;
  }

  counts(): WebhookView["deliveries"] {
    const rows = this.sql.exec("SELECT state, count(*) FROM deliveries GROUP BY state").raw<[string, number]>();
    return { pending: 0, delivered: 0, failed: 0, ...Object.fromEntries(rows) };
  }

  /** Newest first, from the entry numbered `first` down. */
  page(first: number, limit: number, state?: Delivery["state"]): DeliveryPage {
    const rows = this.sql
      .exec<LogRow>(
        `SELECT number, id, type, item, state, created, due, attempts FROM deliveries
         WHERE number <= ? AND +state = coalesce(?, state) ORDER BY number DESC LIMIT ?`,
        first,
        state ?? null,
        limit + 1,
      )
      .toArray();
    return {
      deliveries: rows.slice(0, limit).map(({ number: _, created, due, attempts, ...rest }) => ({
        ...rest,
        created_at: new Date(created).toISOString(),
        next_attempt_at: due === null ? null : new Date(due).toISOString(),
        attempts: JSON.parse(attempts) as Attempt[],
      })),
      cursor: rows.length > limit ? String(rows[limit].number) : null,
    };
  }
}

/** The waits between a delivery's attempts, in seconds. They add up to 76 hours. */
const WAITS = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 28_800, 43_200, 86_400, 86_400];

/** How long to wait after this many failed attempts, with `draw` from 0 to 1. Null when it is time to give up. */
export function waitAfter(failures: number, retryAfterMs: number, draw: number): number | null {
  if (failures > WAITS.length) return null;
  return Math.round(Math.max(1000 * WAITS[failures - 1] * (1 + draw / 10), retryAfterMs));
}
