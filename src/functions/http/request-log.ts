import type { Context } from "hono";
import type { Env } from "../env.ts";
import { log } from "../log.ts";
import { directoryOf } from "../objects.ts";
import { Throttle } from "../throttle.ts";
import { countRequest, reportCounts } from "./metrics.ts";

/** Anyone can cause a refusal, and must not be able to fill a disk with them. The metrics count them all. */
const refusals = new Throttle(100, 100);

/** One request as the operator sees it: in the metrics, the log and the record of acts. */
export class RequestLog {
  readonly id = crypto.randomUUID();
  /** These are set as they become known. None of them can name a learner, as a path or a refusal's detail could. */
  bank: string | undefined;
  key: string | undefined;
  /** The id of the key or the webhook that an act was done to. */
  target: string | undefined;
  private readonly started = Date.now();

  /** `route` is the path's template. */
  constructor(
    private readonly context: Context<{ Bindings: Env }>,
    private readonly route: string,
  ) {}

  /** The act has been done, so a failure to record it is logged, and is not the caller's. */
  async record(act: string): Promise<void> {
    const { id: request_id, bank, key = "", target } = this;
    const entry = { at: new Date().toISOString(), act, bank, target, key, request_id };
    log({ event: "act", ...entry });
    await directoryOf(this.context.env).record(entry).catch(console.error);
  }

  end(reply: Response): Response {
    const { context, route, id, bank, key } = this;
    const [{ method }, { status }, ms] = [context.req, reply, Date.now() - this.started];
    reply.headers.set("x-request-id", id);
    countRequest(method, route, status, ms);
    const report = reportCounts(context.env, "if due");
    if (report) context.executionCtx.waitUntil(report.catch(console.error));
    if (context.env.ITEMWISE_LOG === "all" || (status >= 400 && takeTurn(status)))
      log({ event: "request", request_id: id, method, route, status, ms, bank, key });
    return reply;
  }
}

function takeTurn(status: number): boolean {
  if (refusals.wait(String(status)) > 0) return false;
  refusals.count(String(status));
  return true;
}
