import { timingSafeEqual } from "hono/utils/buffer";

export interface DoorEnv {
  ITEMWISE_INFERENCE_SECRET?: string;
}

/**
 * A Worker's default handler, which opens only to the secret that `itemwise serve` makes at each start. A deployed
 * Worker has no secret, so it is reached through its named entrypoint alone, which only a service binding can name.
 */
export function door<Env extends DoorEnv>(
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
