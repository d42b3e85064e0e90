/**
 * Why a request to a reasoning model failed.
 * - `busy`: the same request may succeed later.
 * - `slow`: it ran out of time. The model may have gone on working, so each attempt is paid for.
 * - `item`: the endpoint refused this request, but may take others.
 * - `setup`: no request will succeed until the address, key or model is put right.
 * - `budget`: no tokens are left.
 */
export type Fault = "busy" | "slow" | "item" | "setup" | "budget";

/** A request that runs out of time is sent so many times in all. */
export const SLOW_ATTEMPTS = 3;
