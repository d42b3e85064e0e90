import { EVIDENCE_WIDTH, evidenceView } from "../../calibration/evidence.ts";
import { foldEvidence } from "../../calibration/item-fold.ts";
import { STATE_WIDTH, stateView } from "../../calibration/item-state.ts";
import { Refit, type RefitOptions } from "../../calibration/refit/refit.ts";
import type { Refitted } from "../../calibration/bank-model.ts";
import { sum } from "../../maths/statistics.ts";
import type { Remote } from "../objects.ts";
import type { Passed, Stretch } from "../shard/refitting.ts";
import type { Shard } from "../shard/shard.ts";
import type { BankState } from "./bank-state.ts";

export type Steps<Result> = AsyncGenerator<void, Result>;

export interface RefitResult {
  /** How many of the log's entries it read. */
  entries: number;
  responses: number;
  items: number;
  converged: boolean;
}

export interface RefitHost extends BankState {
  restart(refitted: Refitted, watermarks: number[]): Promise<void>;
}

/**
 * Refits a live bank, a short step at a time; `stride` says how many responses the next may take. The log is cut at each
 * shard's head and fitted up to the cut. The new states then fold what came during the fit, and replace the old ones in a
 * new epoch, with their own watermarks. The old estimates serve until then.
 */
export async function* refit(
  bank: RefitHost,
  options: Omit<RefitOptions, "lengths">,
  stride: () => number,
): Steps<RefitResult> {
  const extents = (): Promise<{ head: number; learners: number }[]> =>
    Promise.all(bank.shards().map((shard) => shard.extent()));
  const shards = await extents();
  yield;
  const cut = shards.map(({ head }) => head);
  const inUse = [...shards.keys()].filter((shard) => shards[shard].head + shards[shard].learners > 0);

  const lengths: [number, number][] = [];
  for (const shard of inUse) {
    let own;
    while (!(own = await bank.shard(shard).transcribe(stride(), cut[shard], bank.model.values))) yield;
    for (const length of own) lengths.push(length);
    yield;
  }
  const fit = new Refit(bank.model, { ...options, lengths });

  async function* pass<Result>(
    call: (shard: Remote<Shard>, stretch: Stretch) => Promise<Passed<Result>>,
    take: (result: Result) => void,
  ): Steps<void> {
    const whole = fit.plan();
    for (const shard of inUse) {
      let stretch: Pick<Stretch, "plan" | "after"> | undefined = { plan: whole, after: 0 };
      for (; stretch; yield) {
        const passed: Passed<Result> = await call(bank.shard(shard), {
          ...stretch,
          entries: stride(),
          cut: cut[shard],
        });
        take(passed.result);
        stretch = passed.next === undefined ? undefined : { after: passed.next };
      }
    }
  }
  do
    yield* pass(
      (shard, stretch) => shard.sweep(stretch),
      (sums) => fit.add(sums),
    );
  while (yield* fit.update());
  yield* pass(
    (shard, stretch) => shard.restamp(stretch),
    (evidence) => fit.restamp(evidence),
  );
  const refitted = yield* fit.finish();

  const watermarks = (await extents()).map(({ head }) => head);
  yield;
  const states = new Float64Array((refitted.states.buffer as ArrayBuffer).transfer(8 * bank.items.size * STATE_WIDTH));
  const [state, row] = [stateView(), evidenceView()];
  for (const [shard, until] of watermarks.entries()) {
    for (let after = cut[shard] ?? 0; after < until; yield) {
      const { last, evidence } = await bank.shard(shard).outbox(after, until);
      for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH)
        foldEvidence(state.seek(states, row.seek(evidence, offset).item * STATE_WIDTH), row);
      after = last;
    }
  }
  await bank.restart({ ...refitted, states }, watermarks);
  yield;
  await bank.endLeases();
  return { entries: sum(cut), responses: refitted.responses, items: refitted.answered, converged: fit.converged };
}
