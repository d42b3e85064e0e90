/** All that a bank's scorer and the routes may ask of its cold start. */
import type { NewWebhook } from "../../../api/webhooks.ts";
import type { Rescore } from "../../../api/scoring.ts";
import type { Env } from "../../env.ts";
import type { Reply } from "../../inference/protocol.ts";
import { bankOf } from "../../objects.ts";
import type { ColdStart } from "./cold-start.ts";
import type { SentRequest } from "./reasoner-requests.ts";
import type { ItemPrior, Outcome } from "./scoring-queue.ts";

const CALLS = {
  pendingWork: (cold: ColdStart) => cold.pendingWork(),
  trainingStatus: (cold: ColdStart) => cold.trainingStatus(),
  progress: (cold: ColdStart) => cold.progress(),

  nextBatch: (cold: ColdStart, alone: boolean) => cold.queue.nextBatch(alone),
  saveAssessments: (cold: ColdStart, outcomes: Outcome[]) => cold.queue.saveAssessments(outcomes),
  refresh: (cold: ColdStart, estimates: ItemPrior[]) => cold.queue.refresh(estimates),
  requeue: (cold: ColdStart, which: Rescore) => cold.queue.requeue(which),
  subject: (cold: ColdStart, id: string) => cold.queue.subject(id),

  startRequests: (cold: ColdStart, count: number, underWay: SentRequest[]) => cold.requests.start(count, underWay),
  receive: (cold: ColdStart, info: SentRequest, reply: Reply) => cold.requests.receive(info, reply),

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
