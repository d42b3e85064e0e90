import type { BankView } from "../../api/banks.ts";
import { describeValues } from "../../calibration/bank/describe-values.ts";
import { scaleOf } from "../../records/default-settings.ts";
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

/** The bank's settings and counts, once it has folded all that its shards hold. */
export async function statusOf(bank: LiveBank): Promise<BankView> {
  await bank.followAll();
  const statuses = await bank.statuses();
  const sum = (count: (status: (typeof statuses)[number], shard: number) => number): number =>
    statuses.reduce((total, status, shard) => total + count(status, shard), 0);
  const pending = sum(({ head, regrading }, shard) =>
    Math.max(Number(regrading), head - bank.checkpoints.watermark(shard)),
  );
  if (pending === 0) await bank.settle();
  return {
    bank: bank.facts.get("name")!,
    ...bank.settings,
    items: bank.items.held,
    learners: sum(({ learners }) => learners),
    responses: sum(({ responses }) => responses),
    pending,
    learned: describeValues(bank.model.values),
    scale: scaleOf(bank.settings),
    scale_held_at: bank.refits.heldAt,
    refit: bank.refits.view,
    recalibration: bank.refits.recalibration,
  };
}
