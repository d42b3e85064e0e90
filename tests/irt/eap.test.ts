import fc from "fast-check";
import { expect, test } from "vitest";
import { eap, type ScoredItem } from "../../src/irt/eap.ts";

/** The definition, on a fine grid and in logarithms. */
function slowEap(items: ScoredItem[], low = -12, high = 12) {
  const grid = Array.from({ length: 4001 }, (_, k) => low + ((high - low) * k) / 4000);
  const softplus = (x: number) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
  const logs = grid.map((theta) =>
    items.reduce(
      (sum, { a, b, c, score }) => {
        const logKnown = -softplus(-a * (theta - b));
        const logRight = c > 0 ? Math.log(c + (1 - c) * Math.exp(logKnown)) : logKnown;
        return sum + score! * logRight - (1 - score!) * softplus(a * (theta - b));
      },
      -0.5 * theta * theta,
    ),
  );
  const top = Math.max(...logs);
  const moment = (power: number) => logs.reduce((sum, log, k) => sum + Math.exp(log - top) * grid[k] ** power, 0);
  const mean = moment(1) / moment(0);
  return { mean, sd: Math.sqrt(moment(2) / moment(0) - mean * mean) };
}

function expectExact(items: ScoredItem[], low?: number, high?: number) {
  const [quick, slow] = [eap(items), slowEap(items, low, high)];
  expect(Math.abs(quick.mean - slow.mean)).toBeLessThan(1e-3);
  expect(Math.abs(quick.sd - slow.sd)).toBeLessThan(1e-3);
}

const repeat = (count: number, item: ScoredItem) => Array.from({ length: count }, () => item);

test("with no answers the score is the standard normal prior", () => {
  expect(eap([{ a: 1, b: 0, c: 0, score: null }])).toEqual({ mean: expect.closeTo(0, 8), sd: expect.closeTo(1, 8) });
});

test("any answers give the definition's score, in any order", () => {
  const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const item = fc.record({
    a: between(0.2, 5),
    b: between(-5, 5),
    c: fc.constantFrom(0, 0.2, 0.5),
    score: fc.constantFrom(0, 1, 1, 0.25),
  });
  fc.assert(
    fc.property(fc.array(item, { maxLength: 40, size: "max" }), (items) => {
      expectExact(items);
      expect(eap(items.toReversed()).mean).toBeCloseTo(eap(items).mean, 9);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a thousand sharp items give a narrow posterior that is still exact", () => {
  expectExact(Array.from({ length: 1000 }, (_, i) => ({ a: 4, b: 0.73, c: 0, score: i % 2 })));
});

test("a score far outside the usual range is found", () => {
  expectExact(repeat(30, { a: 2, b: 15, c: 0, score: 1 }), 0, 30);
  expectExact(repeat(3, { a: 20, b: -100, c: 0, score: 0 }), -80, -40);
});

test("answers that contradict each other do not underflow", () => {
  expectExact([...repeat(200, { a: 3, b: 4, c: 0, score: 1 }), ...repeat(200, { a: 3, b: -3, c: 0, score: 0 })]);
});

test("two marks of three, with a weight of three, count as two right answers and a wrong one", () => {
  const item = { a: 1.3, b: 0.4, c: 0.1 };
  const { mean, sd } = eap([1, 1, 0].map((score) => ({ ...item, score })));
  expect(eap([{ ...item, score: 2 / 3, weight: 3 }])).toEqual({
    mean: expect.closeTo(mean, 9),
    sd: expect.closeTo(sd, 9),
  });
});
