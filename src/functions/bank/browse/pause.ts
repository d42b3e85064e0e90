import { bankGone } from "../../../api/problem.ts";
import type { LiveBank } from "../live-bank.ts";

/** Lets the bank's other requests in, between two steps of a long job. */
export async function pause(bank: LiveBank): Promise<void> {
  await scheduler.wait(0);
  if (bank.closed) throw bankGone();
}
