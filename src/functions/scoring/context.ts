import { bankGone, Problem } from "../../api/problem.ts";
import type { Belief } from "../../maths/gaussian.ts";
import { callBank, type CallName, type CallResult, type CallValues } from "../bank/cold-start/calls.ts";
import type { Env } from "../env.ts";
import { SEND_MODELS, type InferenceCalls } from "../inference/protocol.ts";
import { ScorerStore } from "./store.ts";

const NAMES = { INFERENCE: "inference", TRAINING: "training" } as const;

/** Posts to one of the other Workers. A refusal, or no reply, is a 503 that says which Worker it was. */
export async function callWorker(
  env: Env,
  binding: keyof typeof NAMES,
  path: string,
  body: BodyInit,
): Promise<Response> {
  const worker = `The ${NAMES[binding]} Worker`;
  const secret = env.ITEMWISE_INFERENCE_SECRET;
  const init = { method: "POST", headers: secret ? { authorization: `Bearer ${secret}` } : undefined, body };
  const reply = await env[binding]?.fetch(`http://itemwise/${path}`, init).catch((error: unknown) => {
    throw new Problem(503, `${worker} did not answer (${(error as Error).message.replace(/\.$/, "")}).`);
  });
  if (!reply) throw new Problem(503, `${worker} is not bound as ${binding}. Deploy it, and add the service binding.`);
  if (!reply.ok && reply.status !== SEND_MODELS)
    throw new Problem(503, `${worker} failed: ${(await reply.text()).slice(0, 400)}`);
  return reply;
}

/** What a scorer's tasks share: its storage, its bank, and the inference Worker. */
export class ScorerContext {
  private readonly stored: ScorerStore;

  constructor(
    sql: SqlStorage,
    readonly env: Env,
    private readonly uid: string,
  ) {
    this.stored = new ScorerStore(sql);
  }

  /** Throws once the bank is deleted, so that work still under way writes nothing. */
  get store(): ScorerStore {
    if (this.stored.facts.get("deleted")) throw bankGone();
    return this.stored;
  }

  bank<Name extends CallName>(name: Name, ...values: CallValues<Name>): Promise<CallResult<Name>> {
    return callBank(this.env, this.uid, name, ...values);
  }

  /** Calls the inference Worker. With the `bank`'s spread, the call can use the bank's predictors. */
  async post<Name extends keyof InferenceCalls>(
    name: Name,
    request: InferenceCalls[Name][0],
    bank?: Belief,
  ): Promise<Response> {
    const envelope = (): string =>
      JSON.stringify({ request, bank, stamp: (bank && this.store.facts.get("stamp")) ?? undefined });
    const reply = await callWorker(this.env, "INFERENCE", name, envelope());
    if (reply.status !== SEND_MODELS) return reply;
    const models = `{"uploaded":${this.store.text("uploaded")},"learned":${this.store.text("learned")}}`;
    return callWorker(this.env, "INFERENCE", name, `{"models":${models},${envelope().slice(1)}`);
  }

  async infer<Name extends keyof InferenceCalls>(
    name: Name,
    request: InferenceCalls[Name][0],
    bank?: Belief,
  ): Promise<InferenceCalls[Name][1]> {
    return (await this.post(name, request, bank)).json();
  }
}
