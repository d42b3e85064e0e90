import type { Env } from "../env.ts";
import { SEND_MODELS } from "../inference/protocol.ts";
import { Problem } from "../../api/problem.ts";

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
