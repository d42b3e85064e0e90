import type { ColdStart, ColdStartPart } from "../bank/cold-start/cold-start.ts";
import type { Env } from "../env.ts";
import { bankOf, type Remote } from "../objects.ts";

/** One part of a bank's cold start, as seen from outside the bank's object. */
export function bankPart<Part extends ColdStartPart>(env: Env, uid: string, part: Part): Remote<ColdStart[Part]> {
  return new Proxy({} as Remote<ColdStart[Part]>, {
    get:
      (_, method: string) =>
      (...values: unknown[]) =>
        bankOf(env, uid).coldStart(part, method, values),
  });
}
