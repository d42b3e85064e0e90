import type { EventReceipt } from "../../api/events.ts";
import type { Converted } from "../../formats/events/convert.ts";
import type { Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import type { Call } from "../http/route.ts";
import { bankOf } from "../objects.ts";
import { Problem } from "../problem.ts";
import { takeResponses } from "./take-responses.ts";

const MOST_REMEMBERED = 20_000;

/** Items that this isolate has offered to their banks. Every event describes its item again, and the bank is spared that. */
const offered = new Set<string>();

async function offerItems({ env, bank }: Call<unknown, unknown>, items: Item[]): Promise<void> {
  const fresh = items.filter(({ id }) => !offered.has(`${bank.uid} ${id}`));
  if (fresh.length === 0) return;
  await bankOf(env, bank.uid).adoptItems(fresh);
  if (offered.size > MOST_REMEMBERED) offered.clear();
  for (const { id } of fresh) offered.add(`${bank.uid} ${id}`);
}

/** Records the responses in xAPI statements or Caliper events. The call fails only if every event is refused. */
export async function takeEvents(
  call: Call<unknown, unknown>,
  events: unknown[],
  convert: (events: unknown[]) => Converted,
): Promise<EventReceipt> {
  if (events.length > LIMITS.events)
    throw new Problem(
      413,
      `There are ${events.length} events, but the limit is ${LIMITS.events}. Send smaller batches.`,
    );
  const { responses, indexes, items, skipped, rejected: malformed } = convert(events);
  const receipt: EventReceipt = { accepted: 0, duplicates: 0, rejected: [...malformed], skipped };
  await offerItems(call, items);
  for (let start = 0; start < responses.length; start += LIMITS.batch) {
    const { accepted, duplicates, rejected } = await takeResponses(call, responses.slice(start, start + LIMITS.batch));
    receipt.accepted += accepted;
    receipt.duplicates += duplicates;
    for (const { index, detail } of rejected) receipt.rejected.push({ index: indexes[start + index], detail });
  }
  // xAPI has 400 for a malformed statement, and 409 for one that contradicts what is stored.
  if (events.length > 0 && receipt.rejected.length === events.length)
    throw new Problem(malformed.length > 0 ? 400 : 409, receipt.rejected[0].detail);
  receipt.rejected.sort((a, b) => a.index - b.index);
  return receipt;
}
