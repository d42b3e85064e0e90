/** What the inference and training Workers are given, and who may call them. */
import { timingSafeEqual } from "hono/utils/buffer";
import type { ReasonerVariables } from "../../inference/reasoner/configuration.ts";
import type { AiBinding } from "../../inference/reasoner/endpoint.ts";

export interface InferenceEnv extends ReasonerVariables, SecretEnv {
  /** Serves MiniLM's files, where it has them: static assets when deployed, and a folder under `itemwise serve`. */
  MINILM?: Fetcher;
  AI?: AiBinding;
}

export interface SecretEnv {
  ITEMWISE_INFERENCE_SECRET?: string;
}

/**
 * A Worker's default handler, which answers only callers with the secret that `itemwise serve` makes at each start. A deployed
 * Worker has no secret, so it is reached through its named entrypoint alone, which only a service binding can name.
 */
export function requireSecret<Env extends SecretEnv>(
  answer: (request: Request, env: Env) => Promise<Response>,
): ExportedHandler<Env> {
  return {
    async fetch(request, env) {
      const secret = env.ITEMWISE_INFERENCE_SECRET;
      const admitted =
        secret && (await timingSafeEqual(`Bearer ${secret}`, request.headers.get("authorization") ?? ""));
      return admitted ? answer(request, env) : new Response("Only the API Worker may call this one.", { status: 401 });
    },
  };
}
