import { expect, test } from "vitest";
import { mean } from "../../../src/maths/statistics.ts";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import { assumedLink, fitLink, labelOf, throughLink } from "../../../src/coldstart/priors/link.ts";
import { priorFor } from "../../../src/coldstart/priors/prior.ts";
import { retrain } from "../../../src/coldstart/priors/retrain.ts";
import { simulatedClass } from "../../calibration/simulated-class.ts";
import { wordedItems } from "../../support/worded-items.ts";

const bank = { mean: -1, sd: 2 };
const dayOne = { uploaded: null, learned: null, bank };

/** Signals with this correlation to difficulty, beside measurements with an error of one logit. */
function pairings(correlation: number, count = 2000) {
  const { normal } = wordedItems(0);
  return Array.from({ length: count }, () => {
    const score = normal();
    const truth = bank.mean + bank.sd * (correlation * score + Math.sqrt(1 - correlation ** 2) * normal());
    return { value: 3 + score, noise: 0, truth, measured: { mean: truth + normal(), sd: 1 } };
  });
}

test("a narrow prior gives way to responses that contradict it", () => {
  const { bank, teach, difficulties, estimates } = simulatedClass({ items: 20 });
  bank.specify(0, { prior: { mean: difficulties[0] - 3, sd: 0.1 } });
  teach(100, 20);
  // Held as a Gaussian, the prior would outweigh these responses, and the error would stay above 2.
  expect(Math.abs(estimates()[0].mean - difficulties[0])).toBeLessThan(0.7);
});

test("on day one a hard label is 0.7 × √1.5 of the bank's sds above its mean", () => {
  const item = { id: "q", label: "hard" } as const;
  const { prior, validated } = priorFor(dayOne, { features: itemFeatures(item, []), rating: labelOf(item) }, 0);
  expect(prior!.mean).toBeCloseTo(-1 + 2 * 0.8573, 3);
  expect(prior!.sd).toBeCloseTo(2 * 0.7141, 3);
  expect(validated).toBe(false);
});

test("measurements correct a link's offset and slope, and its intervals then cover the truth", () => {
  const points = pairings(0.9);
  const link = fitLink(assumedLink(0.7), points, bank)!;
  expect(link).toMatchObject({ slope: expect.closeTo(0.9, 1), intercept: expect.closeTo(-2.7, 0), validated: true });
  const covered = points.map((point) => {
    const belief = throughLink(link, point, bank);
    return Number(Math.abs(belief.mean - point.truth) < 1.645 * belief.sd);
  });
  expect(mean(covered)).toBeCloseTo(0.9, 1);
});

test("a signal that says nothing, or the opposite, is switched off, but not on a few items", () => {
  expect(fitLink(assumedLink(0.7, 3), pairings(0, 200), bank)).toBeNull();
  expect(fitLink(assumedLink(0.7, 3), pairings(-0.8, 200), bank)).toBeNull();
  expect(fitLink(assumedLink(0.7, 3), pairings(0, 3), bank)).toMatchObject({ validated: false });
});

test("an item's own evidence does not come back to it as its prior", () => {
  const { items, truth } = wordedItems(60);
  const known = items.map((item, at) => ({
    item: at,
    id: item.id,
    record: { features: itemFeatures(item, []) },
    measured: { mean: truth.get(item.id)!, sd: 0.2 },
  }));
  const priorWith = (shift: number) => {
    const moved = known.with(0, { ...known[0], measured: { mean: known[0].measured.mean + shift, sd: 0.2 } });
    return priorFor({ ...dayOne, learned: retrain(moved, null, bank).learned }, known[0].record, 0).prior!.mean;
  };
  expect(Math.abs(priorWith(1) - priorWith(-1))).toBeLessThan(0.05);
});
