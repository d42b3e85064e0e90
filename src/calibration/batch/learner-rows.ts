import { inRanges, inTurn, type Steps } from "./steps.ts";

/** A log with learners and items numbered from 0. */
export interface ResponseColumns {
  learner: Int32Array;
  item: Int32Array;
  score: Float32Array | Float64Array;
  /** When each response was given, or NaN. Without it, the columns' order says which attempt came first. */
  at?: Float64Array;
  learners: number;
  items: number;
}

/** What stands for a learner's several attempts at one item. They are not independent, so they count as one response. */
export type Repeats = "first" | "last" | "mean";

/** One score for each learner and item met. A learner's lie from `start[learner]` up to `start[learner + 1]`. */
export interface LearnerRows {
  start: Int32Array;
  item: Int32Array;
  score: Float32Array;
  learners: number;
  items: number;
  /** By item: how many learners met it, and the sum of their scores. */
  met: Int32Array;
  credit: Float64Array;
}

export function* learnerRows(columns: ResponseColumns, repeats: Repeats): Steps<LearnerRows> {
  const { learners, items, at } = columns;
  const { start, order } = yield* sortByLearner(columns);
  // Rows are never longer than the log, so their items overwrite the part of `order` that has been read.
  const item = order;
  const score = new Float32Array(order.length);
  const met = new Int32Array(items);
  const credit = new Float64Array(items);
  const cellOf = new Int32Array(items).fill(-1);
  const keptOf = new Int32Array(items);
  const attempts = new Int32Array(items);
  let cells = 0;

  yield* inTurn(learners, (learner) => {
    const from = start[learner];
    const to = start[learner + 1];
    const first = cells;
    let next = first;
    for (let place = from; place < to; place++) {
      const response = order[place];
      const j = columns.item[response];
      const cell = cellOf[j];
      if (cell < first) {
        cellOf[j] = next;
        keptOf[j] = response;
        attempts[j] = 1;
        item[next] = j;
        score[next++] = columns.score[response];
      } else if (repeats === "mean") {
        score[cell] += (columns.score[response] - score[cell]) / ++attempts[j];
      } else if ((at !== undefined && at[response] < at[keptOf[j]]) === (repeats === "first")) {
        keptOf[j] = response;
        score[cell] = columns.score[response];
      }
    }
    for (let cell = first; cell < next; cell++) {
      met[item[cell]]++;
      credit[item[cell]] += score[cell];
    }
    start[learner] = first;
    cells = next;
    return to - from;
  });
  start[learners] = cells;
  return { start, item: item.subarray(0, cells), score: score.subarray(0, cells), learners, items, met, credit };
}

/** A stable counting sort. */
function* sortByLearner({ learner, learners }: ResponseColumns): Steps<{ start: Int32Array; order: Int32Array }> {
  const start = new Int32Array(learners + 2);
  const order = new Int32Array(learner.length);
  yield* inRanges(learner.length, (from, to) => {
    for (let response = from; response < to; response++) start[learner[response] + 2]++;
  });
  for (let index = 2; index < start.length; index++) start[index] += start[index - 1];
  yield* inRanges(learner.length, (from, to) => {
    for (let response = from; response < to; response++) order[start[learner[response] + 1]++] = response;
  });
  return { start: start.subarray(0, learners + 1), order };
}
