import fc from "fast-check";
import { expect, test } from "vitest";
import { EVIDENCE_AT, EVIDENCE_WIDTH, evidenceItem, evidenceView } from "../../src/calibration/evidence.ts";
import { foldEvidence } from "../../src/calibration/item-fold.ts";
import { STATE_WIDTH, stateView } from "../../src/calibration/item-state.ts";
import { logistic } from "../../src/maths/logistic.ts";
import { portableLogistic } from "../../src/maths/portable-logistic.ts";
import { LANES } from "../../src/api/lanes.ts";
import { evidenceMessages, evidenceReader, MOST_ROWS } from "../../src/stream/evidence-message.ts";
import type { Outgoing } from "../../src/stream/kafka/produce.ts";
import { Lane } from "../../src/stream/lane.ts";
import { PartitionState } from "../../src/stream/partition-state.ts";
import { namesUnder } from "../../src/stream/topics.ts";

const ITEMS = 300;
const read = evidenceReader();

function logOf(items: number[]) {
  const log = new Float64Array(items.length * EVIDENCE_WIDTH).fill(0.5);
  for (const [row, item] of items.entries()) {
    log[row * EVIDENCE_WIDTH + EVIDENCE_AT.item] = item;
    log[row * EVIDENCE_WIDTH + EVIDENCE_AT.score] = Number(row % 3 > 0);
    log[row * EVIDENCE_WIDTH + EVIDENCE_AT.keyRevision] = 0;
  }
  return log;
}

function received({ key, value }: Outgoing) {
  return { key: Buffer.from(key), value: value === null ? null : Buffer.from(value), offset: "0", timestamp: "0" };
}

function stretch(log: Float64Array, after: number, last: number) {
  const rows = log.subarray(after * EVIDENCE_WIDTH, last * EVIDENCE_WIDTH);
  return evidenceMessages({ topic: "t", partitions: 3, uid: "b" }, { epoch: "e", shard: 1, after, last }, rows);
}

function deliver(messages: Outgoing[], laneOf: (lane: number) => Lane) {
  return messages.map((each) => {
    const message = read(received(each))!;
    return laneOf(message.lane).fold(message);
  });
}

function statesOf(lanes: Lane[]) {
  const all = new Float64Array(ITEMS * STATE_WIDTH);
  for (const { items, states } of lanes.map((lane) => lane.takeUnsent()))
    for (const [index, item] of items.entries())
      all.set(states.subarray(index * STATE_WIDTH, (index + 1) * STATE_WIDTH), item * STATE_WIDTH);
  return Buffer.from(all.buffer);
}

function foldedOnce(log: Float64Array) {
  const states = new Float64Array(ITEMS * STATE_WIDTH);
  for (let at = 0; at < log.length; at += EVIDENCE_WIDTH)
    foldEvidence(stateView().seek(states, evidenceItem(log, at) * STATE_WIDTH), evidenceView().seek(log, at));
  return Buffer.from(states.buffer);
}

const newLanes = () => Array.from({ length: LANES }, (_, lane) => new Lane("b", lane));

test("stretches that repeat, overlap or come early give the states of one pass in order", () => {
  const items = fc.array(fc.nat(ITEMS - 1), { minLength: 60, maxLength: 60 });
  fc.assert(
    fc.property(items, fc.array(fc.tuple(fc.nat(60), fc.nat(20))), (items, sends) => {
      const [log, lanes] = [logOf(items), newLanes()];
      for (const [after, length] of [...sends, [0, 60]])
        deliver(stretch(log, after, Math.min(60, after + length)), (lane) => lanes[lane]);
      expect(statesOf(lanes).equals(foldedOnce(log))).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("one busy item's evidence is split into messages that a broker takes, and a lost one shows as a gap", () => {
  const rows = 2 * MOST_ROWS + 30;
  const log = logOf(Array(rows).fill(5));
  const messages = stretch(log, 0, rows).filter(({ key }) => key === "b/5");
  expect(Math.max(...messages.map(({ value }) => value!.length))).toBeLessThan(900_000);
  const [whole, holed] = [new Lane("b", 5), new Lane("b", 5)];
  expect(deliver(messages, () => whole)).toEqual([MOST_ROWS, MOST_ROWS, 30]);
  expect(statesOf([whole]).equals(foldedOnce(log))).toBe(true);
  expect(deliver([messages[0], messages[2]], () => holed)).toEqual([MOST_ROWS, "gap"]);
});

test("a partition is restored from its state messages, and a lane that lacks a page is not trusted", async () => {
  const log = logOf(Array.from({ length: 900 }, (_, n) => n % ITEMS));
  const state = new PartitionState(namesUnder("p"), 0);
  const saved: Outgoing[] = [];
  for (const after of [0, 450]) {
    deliver(stretch(log, after, after + 450), (number) => {
      const lane = Object.assign(state.lane("b", number), { epoch: "e" });
      state.touch(lane);
      return lane;
    });
    saved.push(...state.takeChanges());
  }
  const restored = async (messages: Outgoing[]) => {
    const copy = new PartitionState(namesUnder("p"), 0);
    await copy.restore(
      (async function* () {
        yield* messages.map(received);
      })(),
    );
    return Array.from({ length: LANES }, (_, lane) => copy.lane("b", lane));
  };
  const lanes = await restored(saved);
  expect(lanes.map(({ watermarks }) => watermarks)).toEqual(Array.from({ length: LANES }, () => [0, 900]));
  expect(statesOf(lanes).equals(foldedOnce(log))).toBe(true);
  const damaged = await restored(saved.filter(({ key }) => key !== "b/3/1"));
  expect(damaged.filter(({ epoch }) => epoch !== "e").map(({ lane }) => lane)).toEqual([3]);
});

test("bytes that are not evidence are refused, never folded", () => {
  const [sound] = stretch(logOf([0]), 0, 1);
  expect(read(received(sound))).toBeDefined();
  expect(read(received({ ...sound, key: "b/1" }))).toBeUndefined();
  expect(read(received({ ...sound, value: sound.value!.slice(0, -8) }))).toBeUndefined();
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 80 }), (value) => read(received({ ...sound, value })) === undefined),
    { seed: 1 },
  );
});

test("the portable logistic is the logistic to twelve digits", () => {
  for (let x = -39; x < 45; x += 0.37) expect(portableLogistic(x) / logistic(x)).toBeCloseTo(1, 12);
});
