import { randomLcg } from "d3-random";
import { expect, onTestFinished, test, vi } from "vitest";
import { Evidence, evidenceItem } from "../../src/calibration/evidence.ts";
import { foldEvidence, STATE_WIDTH } from "../../src/calibration/item-fold.ts";
import { LANES } from "../../src/api/lanes.ts";
import { FoldQueue, sharedNumbers } from "../../src/stream/fold/queue.ts";
import { NUMBERED_WIDTH } from "../../src/stream/fold/rows.ts";
import { Scope } from "../../src/stream/scope.ts";

const SLOTS = 500;

function rowsOf(count: number) {
  const random = randomLcg(count);
  const rows = Float64Array.from({ length: count * NUMBERED_WIDTH }, () => 0.1 + 0.8 * random());
  for (let at = 0; at < rows.length; at += NUMBERED_WIDTH) {
    rows[at + Evidence.item] = LANES * Math.floor(SLOTS * random());
    rows[at + Evidence.keyRevision] = 0;
  }
  return rows;
}

/** A lane that the queue folds, beside a plain one folded a row at a time. */
function twins(queue: FoldQueue) {
  const [queued, plain] = [sharedNumbers(SLOTS * STATE_WIDTH), new Float64Array(SLOTS * STATE_WIDTH)];
  return {
    add(rows: Float64Array) {
      for (let at = 0; at < rows.length; at += NUMBERED_WIDTH)
        foldEvidence(plain, (evidenceItem(rows, at) / LANES) * STATE_WIDTH, rows, at);
      queue.add(queued, rows);
    },
    same: () => Buffer.from(queued.buffer).equals(Buffer.from(plain.buffer)),
  };
}

function open(file = "./dist/fold-thread.js") {
  const failures: unknown[] = [];
  const scope = new Scope((error) => failures.push(error));
  onTestFinished(() => scope.end());
  return { queue: new FoldQueue(file, scope), scope, failures };
}

async function untilThreaded(queue: FoldQueue, lane: ReturnType<typeof twins>) {
  const backlog = () => {
    lane.add(rowsOf(5000));
    queue.dispatch();
    return queue.delegated;
  };
  await expect.poll(backlog, { timeout: 30_000 }).toBeGreaterThan(0);
}

test("a backlog folded partly here and partly in the thread gives the bits of one pass in order", async () => {
  const { queue } = open();
  const lanes = [twins(queue), twins(queue), twins(queue)];
  await untilThreaded(queue, lanes[0]);
  const random = randomLcg(3);
  const batches = [1, 70, 4500, 33_000, 70_000].map(rowsOf);
  for (let step = 0; step < 60; step++) {
    lanes[Math.floor(3 * random())].add(batches[Math.floor(5 * random())]);
    if (random() < 0.5) queue.dispatch();
  }
  queue.settle();
  expect(queue.delegated).toBeGreaterThan(20);
  expect(lanes.map((lane) => lane.same())).toEqual([true, true, true]);
});

test("sheets sent faster than the thread folds them are not overwritten", async () => {
  const { queue } = open();
  await untilThreaded(queue, twins(queue));
  const [rows, queued, plain] = [
    rowsOf(330_000),
    sharedNumbers(SLOTS * STATE_WIDTH),
    sharedNumbers(SLOTS * STATE_WIDTH),
  ];
  for (let at = 0; at < rows.length; at += NUMBERED_WIDTH)
    foldEvidence(plain, (evidenceItem(rows, at) / LANES) * STATE_WIDTH, rows, at);
  queue.add(queued, rows);
  queue.settle();
  expect(Buffer.from(queued.buffer).equals(Buffer.from(plain.buffer))).toBe(true);
});

test("the thread is let go after a backlog, with every row folded, and the next backlog gets another", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { queue } = open();
  const lane = twins(queue);
  await untilThreaded(queue, lane);
  lane.add(rowsOf(40_000));
  vi.runOnlyPendingTimers();
  expect([queue.delegated, lane.same()]).toEqual([0, true]);
  await untilThreaded(queue, lane);
  queue.settle();
  expect(lane.same()).toBe(true);
});

test("once its scope has ended, states that may lack rows cannot be settled and read", async () => {
  const { queue, scope } = open();
  await untilThreaded(queue, twins(queue));
  scope.end(new Error("rebalanced"));
  expect(() => queue.settle()).toThrow("rebalanced");
});

test("a thread that cannot start fails the scope", async () => {
  const { queue, failures } = open("./no-such-thread.js");
  twins(queue).add(rowsOf(5000));
  queue.dispatch();
  await expect.poll(() => String(failures[0]), { timeout: 30_000 }).toContain("no-such-thread");
});
