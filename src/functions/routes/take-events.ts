import type { EventReceipt } from "../../api/responses.ts";
import { learnerOfAccount } from "../../formats/events/account.ts";
import type { Converted } from "../../formats/events/convert.ts";
import { countSkipped } from "../../formats/files/summary.ts";
import type { Item } from "../../records/item.ts";
import { LIMITS } from "../../records/limits.ts";
import { Cache } from "../cache.ts";
import { bankPart } from "../bank/parts.ts";
import type { Call } from "../http/route.ts";
import { bankOf } from "../objects.ts";
import { Problem } from "../../api/problem.ts";
import { voidByIds } from "./correct.ts";
import { takeResponses } from "./take-responses.ts";

const HOME_PAGE_MS = 10_000;

/** Items that this isolate has offered to their banks. Every event describes its item again, and the bank is spared that. */
const offered = new Cache<string, true>((_, name) => 2 * name.length);

async function offerItems({ env, bank }: Call<unknown, unknown>, items: Item[]): Promise<void> {
  const fresh = items.filter(({ id }) => !offered.get(`${bank.uid} ${id}`));
  if (fresh.length === 0) return;
  await bankPart(env, bank.uid, "editor").adopt(fresh);
  Cache.makeRoom();
  for (const { id } of fresh) offered.set(`${bank.uid} ${id}`, true);
}

const homePages = new Cache<string, { homePage: string; until: number }>();

/** Tells apart the accounts of two platforms that share a name. */
async function nameAccounts({ env, bank }: Call<unknown, unknown>, { responses, accounts }: Converted): Promise<void> {
  const first = accounts.find(Boolean);
  if (!first) return;
  let known = homePages.get(bank.uid);
  if (!known || known.until < Date.now()) {
    known = { homePage: await bankOf(env, bank.uid).homePage(first.homePage), until: Date.now() + HOME_PAGE_MS };
    homePages.set(bank.uid, known);
  }
  for (const [index, account] of accounts.entries())
    if (account) responses[index].learner = learnerOfAccount(account, known.homePage);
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
  const converted = convert(events);
  const { responses, indexes, items, skipped, rejected: malformed } = converted;
  const receipt: EventReceipt = { accepted: 0, duplicates: 0, rejected: [...malformed], skipped };
  await Promise.all([offerItems(call, items), nameAccounts(call, converted)]);
  for (let start = 0; start < responses.length; start += LIMITS.batch) {
    const { accepted, duplicates, rejected } = await takeResponses(call, responses.slice(start, start + LIMITS.batch));
    receipt.accepted += accepted;
    receipt.duplicates += duplicates;
    for (const { index, detail } of rejected) receipt.rejected.push({ index: indexes[start + index], detail });
  }
  const { voids = [] } = converted;
  const found =
    voids.length > 0
      ? await voidByIds(
          call,
          voids.map(({ id }) => id),
        )
      : undefined;
  for (const { id, index } of voids) {
    if (found!.has(id)) receipt[found!.get(id) ? "accepted" : "duplicates"]++;
    else countSkipped(skipped, "voids a statement that is no stored answer", () => `index ${index}`);
  }
  // xAPI has 400 for a malformed statement, and 409 for one that contradicts what is stored.
  if (events.length > 0 && receipt.rejected.length === events.length)
    throw new Problem(malformed.length > 0 ? 400 : 409, receipt.rejected[0].detail);
  receipt.rejected.sort((a, b) => a.index - b.index);
  return receipt;
}
