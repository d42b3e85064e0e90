import type { Fault } from "../../coldstart/traces/fault.ts";

export class ReasonerError extends Error {
  override readonly name = "ReasonerError";
  /** Tokens that failed attempts used, by estimate. */
  tokens = 0;

  constructor(
    readonly fault: Fault,
    message: string,
    /** How long the endpoint asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
