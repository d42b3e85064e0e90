/** All that a bank's scorer and the routes may ask of its cold start. */
import type { NewWebhook } from "../../../api/webhooks.ts";
import type { Rescore } from "../../../api/scoring.ts";
import type { Env } from "../../env.ts";
import type { Reply } from "../../inference/protocol.ts";
import { bankOf } from "../../objects.ts";
import type { ColdStart } from "./cold-start.ts";
import type { Ticket } from "./purchases.ts";
import type { ItemVerdict, Outcome } from "./readings.ts";

const CALLS = {
  agenda: (cold: ColdStart) => cold.agenda(),
  outlook: (cold: ColdStart) => cold.outlook(),
  progress: (cold: ColdStart) => cold.progress(),

  claim: (cold: ColdStart, alone: boolean) => cold.readings.claim(alone),
  settle: (cold: ColdStart, outcomes: Outcome[]) => cold.readings.settle(outcomes),
  refresh: (cold: ColdStart, verdicts: ItemVerdict[]) => cold.readings.refresh(verdicts),
  requeue: (cold: ColdStart, which: Rescore) => cold.readings.requeue(which),
  subject: (cold: ColdStart, id: string) => cold.readings.subject(id),

  order: (cold: ColdStart, count: number, underWay: Ticket[]) => cold.purchases.order(count, underWay),
  receive: (cold: ColdStart, ticket: Ticket, reply: Reply) => cold.purchases.receive(ticket, reply),

  sample: (cold: ColdStart) => cold.trainingSet.sample(),
  measurements: (cold: ColdStart, items: number[]) => cold.trainingSet.measurements(items),
  trackRecord: (cold: ColdStart) => cold.trainingSet.trackRecord(),

  webhooks: (cold: ColdStart) => cold.events.list(),
  addWebhook: (cold: ColdStart, webhook: NewWebhook) => cold.addWebhook(webhook),
  removeWebhook: (cold: ColdStart, id: string) => cold.events.remove(id),
};

type Calls = typeof CALLS;
export type CallName = keyof Calls;
export type CallValues<Name extends CallName> =
  Parameters<Calls[Name]> extends [ColdStart, ...infer Values] ? Values : never;
export type CallResult<Name extends CallName> = Awaited<ReturnType<Calls[Name]>>;

export interface ColdStartCall {
  name: CallName;
  values: unknown[];
}

/** The bank's end of a call. */
export function answerCall(cold: ColdStart, { name, values }: ColdStartCall): unknown {
  return (CALLS[name] as (cold: ColdStart, ...values: unknown[]) => unknown)(cold, ...values);
}

/** The caller's end. */
export function callBank<Name extends CallName>(
  env: Env,
  uid: string,
  name: Name,
  ...values: CallValues<Name>
): Promise<CallResult<Name>> {
  return bankOf(env, uid).coldStart({ name, values }) as Promise<CallResult<Name>>;
}
