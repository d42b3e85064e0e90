/**
 * `busy`: the same request may succeed later. `item`: the endpoint refused this request, but may take others.
 * `setup`: no request will succeed until the address, key or model is put right. `budget`: no tokens are left.
 */
export type Fault = "busy" | "item" | "setup" | "budget";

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
