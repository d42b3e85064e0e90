import type { BankClient } from "../client/index.ts";
import { statusWhen } from "./connect.ts";
import { progress } from "./progress.ts";

const STUCK_MS = 15_000;
const STUCK =
  "Everything is stored, but the estimates are not moving. A server that uses Kafka needs `itemwise stream` running.";

/** Waits until a bank's estimates hold what a command has just written. */
export async function awaitEstimates(bank: BankClient): Promise<void> {
  await applied(bank);
  await refitted(bank);
}

/**
 * Waits until the estimates hold all that the bank has accepted by now. Others may be writing, so `pending` need never
 * reach 0: it is enough that it is no more than what has come since.
 */
async function applied(bank: BankClient): Promise<void> {
  const { responses, pending } = await bank.status();
  if (pending === 0) return;
  const bar = progress("Waiting for the estimates", pending);
  const hint = setTimeout(() => console.error(STUCK), STUCK_MS);
  let least = pending;
  await statusWhen(bank, (now) => {
    const left = now.pending - (now.responses - responses);
    if (left < least) hint.refresh();
    least = Math.min(least, left);
    bar.update(pending - left);
    return left <= 0;
  }).finally(() => {
    clearTimeout(hint);
    bar.stop();
  });
}

/** Waits for a refit that is due. In a bank that others keep busy, it is enough that one has read the import, or that none is running. */
async function refitted(bank: BankClient): Promise<void> {
  const { responses } = await bank.status();
  const bar = progress("Refitting; seconds:");
  const started = Date.now();
  const { refit } = await statusWhen(bank, ({ refit, responses: now }) => {
    bar.update(Math.floor((Date.now() - started) / 1000));
    const since = now - responses;
    return refit.state === "idle" || (since > 0 && (refit.unread <= since || refit.state === "due"));
  }).finally(() => bar.stop());
  if (refit.failure) console.error(`The responses are stored, but the refit failed. ${refit.failure}`);
}
