import type { Settings } from "../../records/settings.ts";
import { Problem } from "../../api/problem.ts";
import type { LiveBank } from "./live-bank.ts";

/** Changes the settings that are given and keeps the rest. The number of shards can change only before the first learner. */
export async function configure(bank: LiveBank, given: Partial<Settings>): Promise<void> {
  const before = bank.settings;
  const settings = { ...before, ...given };
  if (given.shards === undefined && before.max_exposure === 1 && settings.max_exposure < 1) settings.shards = 1;
  if (JSON.stringify(settings) === JSON.stringify(before)) return;
  if (settings.shards === before.shards) return bank.adopt(settings);

  const empty = async (shards: ReturnType<LiveBank["shards"]>): Promise<boolean> =>
    (await Promise.all(shards.map((shard) => shard.status(bank.version, false)))).every(
      ({ learners, head }) => learners + head === 0,
    );
  const shards = bank.shards();
  if (await empty(shards)) {
    // The shards refuse learners routed the old way from here on, so a second look is final.
    await bank.adopt(settings);
    if (await empty(shards)) return;
    await bank.adopt(before);
  }
  throw new Problem(
    409,
    given.shards === undefined
      ? `max_exposure: this bank's learners are already spread over ${before.shards} shards, and each would count exposure alone, which lets a small class pass the cap. Export its items into a new bank that has the cap, or send "shards": ${before.shards} with the cap to accept that.`
      : `shards: this bank already has learners in ${before.shards} shards. Export it into a new bank to change that.`,
  );
}
