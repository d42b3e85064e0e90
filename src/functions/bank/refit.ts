import { fitSteps, type Fit, type ItemParameters, type ResponseColumns } from "../../calibration/batch/fit.ts";
import { EVIDENCE_WIDTH, evidenceItem } from "../../calibration/evidence.ts";
import { adoptFit, foldEvidence, STATE_WIDTH } from "../../calibration/item-fold.ts";
import { sum } from "../../maths/moments.ts";
import { scatter } from "../../maths/scatter.ts";
import type { RecalibrationView } from "../../api/banks.ts";
import type { LiveBank } from "./live-bank.ts";

/** What fits in an object's memory beside the bank. A larger log is fitted on a sample of its learners. */
const MOST_RESPONSES = 1_500_000;
/** From a sample, only an estimate this precise is worth more than the live one, which has seen everything. */
const SAMPLED_SD = 0.1;

export type Steps<Result> = AsyncGenerator<void, Result>;
export type RefitResult = Required<Pick<RecalibrationView, "responses" | "items" | "converged">>;

/**
 * Refits a live bank, a short step at a time. The log is cut at each shard's head and fitted up to the cut. New states
 * are folded up to the cut, take the fit's estimates, and fold what came during the fit. They then replace the old ones,
 * in a new epoch and with their own marks. The old estimates serve until then.
 */
export async function* refit(bank: LiveBank): Steps<RefitResult> {
  const cut = await heads(bank);
  const items = bank.items.size;
  const share = Math.min(1, MOST_RESPONSES / sum(cut));
  const { estimates, ...result } = yield* estimate(bank, cut, items, share);

  const fitted = new Float64Array(items * STATE_WIDTH);
  yield* foldLog(bank, fitted, [], cut);
  for (let offset = 0; offset < estimates.length; offset += ESTIMATE_WIDTH) {
    const [item, b, bSd, a, aSd] = estimates.subarray(offset);
    const fit = { difficulty: { mean: b, sd: bSd }, discrimination: { mean: a, sd: aSd } };
    adoptFit(fitted, item * STATE_WIDTH, fit, bank.model.values);
  }

  const marks = await heads(bank);
  const states = new Float64Array(fitted.buffer.transfer(8 * bank.items.size * STATE_WIDTH));
  yield* foldLog(bank, states, cut, marks);
  await bank.restart(states, marks);
  return { ...result, items: estimates.length / ESTIMATE_WIDTH };
}

async function heads(bank: LiveBank): Promise<number[]> {
  return (await bank.statuses()).map(({ head }) => head);
}

async function* foldLog(bank: LiveBank, states: Float64Array, from: number[], to: number[]): Steps<void> {
  for (const [shard, until] of to.entries()) {
    for (let after = from[shard] ?? 0; after < until; yield) {
      const { last, evidence } = await bank.shards()[shard].outbox(after, until);
      for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH)
        foldEvidence(states, evidenceItem(evidence, offset) * STATE_WIDTH, evidence, offset);
      after = last;
    }
  }
}

/** Rows of an item, its difficulty with the sd, and its discrimination with the sd. Objects would take five times the memory. */
type Estimates = Float64Array;
const ESTIMATE_WIDTH = 5;

async function* estimate(
  bank: LiveBank,
  cut: number[],
  items: number,
  share: number,
): Steps<Omit<RefitResult, "items"> & { estimates: Estimates }> {
  const responses = yield* readScores(bank, cut, items, share);
  if (responses.score.length === 0) return { responses: 0, converged: true, estimates: new Float64Array() };
  const { table } = bank.model;
  const fixed = new Map<number, ItemParameters>();
  for (let item = 0; item < items; item++)
    if (table.fixed(item))
      fixed.set(item, { a: table.discrimination(item), b: table.difficulty(item), c: table.guessing(item) });
  const guessing = Float32Array.from({ length: items }, (_, item) => table.guessing(item));
  const steps = fitSteps(responses, { fixed, guessing });
  let step = steps.next();
  for (; !step.done; step = steps.next()) yield;
  return {
    responses: responses.score.length,
    converged: step.value.converged,
    estimates: adopted(bank, step.value, items, share, fixed.size > 0),
  };
}

function adopted(bank: LiveBank, fit: Fit, items: number, share: number, anchored: boolean): Estimates {
  const estimates = new Float64Array(items * ESTIMATE_WIDTH);
  let [end, gap, weight] = [0, 0, 0];
  for (let item = 0; item < items; item++) {
    const { evidence, difficulty, discrimination } = fit.item(item);
    if (!evidence || (share < 1 && evidence.sd > SAMPLED_SD)) continue;
    estimates.set([item, evidence.mean, evidence.sd, discrimination.mean, discrimination.sd], end);
    end += ESTIMATE_WIDTH;
    gap += (bank.model.table.difficulty(item) - difficulty.mean) / evidence.sd ** 2;
    weight += evidence.sd ** -2;
  }
  // The fit puts 0 at the average learner, practice included, where the live scale puts it at a new learner.
  if (bank.settings.mode === "practice" && !anchored)
    for (let offset = 0; offset < end; offset += ESTIMATE_WIDTH) estimates[offset + 1] += gap / weight;
  return estimates.subarray(0, end);
}

async function* readScores(bank: LiveBank, cut: number[], items: number, share: number): Steps<ResponseColumns> {
  const room = Math.min(MOST_RESPONSES, sum(cut));
  const [learner, item, score] = [new Int32Array(room), new Int32Array(room), new Float32Array(room)];
  let [rows, learners] = [0, 0];
  for (const [shard, until] of cut.entries()) {
    const numbers = new Map<number, number>();
    for (let after = 0; after < until; yield) {
      const scores = await bank.shards()[shard].scores(after, until);
      for (const [index, owner] of scores.owner.entries()) {
        if (scatter(owner) >= share || rows === room) continue;
        if (!numbers.has(owner)) numbers.set(owner, learners++);
        [learner[rows], item[rows], score[rows]] = [numbers.get(owner)!, scores.item[index], scores.score[index]];
        rows++;
      }
      after = scores.last;
    }
  }
  return {
    learner: learner.subarray(0, rows),
    item: item.subarray(0, rows),
    score: score.subarray(0, rows),
    learners,
    items,
  };
}
