import type { Belief } from "../../maths/gaussian.ts";
import { logit } from "../../maths/logistic.ts";
import { type Coordinates, TYPICAL_GUESSING } from "./coordinates.ts";
import { type Curves, GUESSING, INTERCEPT, type ItemSums, SLOPE } from "./item-sums.ts";

/** The sd of log a, of difficulty times the bank's typical slope, and of logit c, each around the bank's own mean. */
const LOG_SLOPE_SD = 0.4;
const EASINESS_SD = 1.5;
const GUESSING_SD = 0.6;
/** The sd of the link's log σ and μ. It matters only where the anchors were hardly answered. */
const LINK_SDS = [0.5, 3];
/** Without priors, estimates are free within these sizes, which no real item reaches. */
const LIMITS = [8, 20, 8];

interface Centres {
  logSlope: number;
  /** The intercept that an item would have at the typical slope. */
  easiness: number;
  guessing: number;
  count: number;
}

/** The means over the estimated items and one imaginary typical item, which steadies a very small bank. */
function centresOf(coordinates: Coordinates, curves: Curves): Centres {
  const sums = { logSlope: 0, easiness: 0, guessing: logit(TYPICAL_GUESSING), count: 1 };
  for (let item = 0; item < coordinates.link; item++) {
    if (coordinates.isAnchor(item)) continue;
    sums.count++;
    sums.logSlope += Math.log(curves[3 * item + SLOPE]);
    sums.easiness += curves[3 * item + INTERCEPT] / curves[3 * item + SLOPE];
    if (coordinates.width === 3) sums.guessing += logit(curves[3 * item + GUESSING]);
  }
  const { count } = sums;
  const logSlope = sums.logSlope / count;
  return { logSlope, easiness: (sums.easiness / count) * Math.exp(logSlope), guessing: sums.guessing / count, count };
}

/** The prior of an item's difficulty, where θ is N(0, 1). */
export function difficultyPrior(coordinates: Coordinates, curves: Curves): Belief {
  const { logSlope, easiness } = centresOf(coordinates, curves);
  return { mean: -easiness / Math.exp(logSlope), sd: EASINESS_SD / Math.exp(logSlope) };
}

/**
 * Adds the priors' gradient and curvature to sums over the items' own coordinates, and returns their log density.
 * They are centred on the bank's means, and difficulty is measured in its typical slope. So shifting or stretching θ
 * leaves them as they are, and the priors of many sparse items cannot pull the scale away from the learners' N(0, 1).
 */
export function addPriors(coordinates: Coordinates, curves: Curves, sums: ItemSums): number {
  const { width, link } = coordinates;
  const { gradient, information } = sums;
  const centres = centresOf(coordinates, curves);
  const typicalSlope = Math.exp(centres.logSlope);
  const typicalGuessing = (logit(TYPICAL_GUESSING) - centres.guessing) / GUESSING_SD;
  let squares = (centres.logSlope / LOG_SLOPE_SD) ** 2 + (centres.easiness / EASINESS_SD) ** 2;
  if (width === 3) squares += typicalGuessing ** 2;
  let throughTypicalSlope = 0;
  for (let item = 0; item < link; item++) {
    if (coordinates.isAnchor(item)) continue;
    const slope = curves[3 * item + SLOPE];
    const zSlope = (Math.log(slope) - centres.logSlope) / LOG_SLOPE_SD;
    const perIntercept = typicalSlope / slope / EASINESS_SD;
    const easiness = curves[3 * item + INTERCEPT] * perIntercept;
    const zEasiness = easiness - centres.easiness / EASINESS_SD;
    squares += zSlope ** 2 + zEasiness ** 2;
    gradient[item * width + SLOPE] += zEasiness * easiness - zSlope / LOG_SLOPE_SD;
    gradient[item * width + INTERCEPT] -= zEasiness * perIntercept;
    throughTypicalSlope -= zEasiness * easiness;
    const onSlope = LOG_SLOPE_SD ** -2 + easiness ** 2 + Math.max(0, zEasiness * easiness);
    sums.addInformation(item, coordinates.model === "1pl" ? 0 : onSlope, -easiness * perIntercept, perIntercept ** 2);
    if (width < 3) continue;
    const zGuessing = (logit(curves[3 * item + GUESSING]) - centres.guessing) / GUESSING_SD;
    squares += zGuessing ** 2;
    gradient[item * width + GUESSING] -= zGuessing / GUESSING_SD;
    information[sums.cell(item, GUESSING, GUESSING)] += GUESSING_SD ** -2;
  }
  for (let item = 0; item < link; item++)
    if (!coordinates.isAnchor(item)) gradient[item * width + SLOPE] += throughTypicalSlope / centres.count;
  return -0.5 * squares;
}

/** The same for a fit without priors, where an estimate that has no maximum must still stop somewhere. */
export function addLimits(coordinates: Coordinates, point: Float64Array, sums: ItemSums): number {
  const { width, link, free } = coordinates;
  let logDensity = 0;
  for (let index = 0; index < link * width; index++) {
    const excess = Math.abs(point[index]) - LIMITS[index % width];
    if (excess <= 0 || !free[index]) continue;
    logDensity -= 0.5 * excess ** 2;
    sums.gradient[index] -= Math.sign(point[index]) * excess;
    sums.information[index * width + (index % width)] += 1;
  }
  return logDensity;
}

export function addLinkPrior(coordinates: Coordinates, point: Float64Array, sums: ItemSums): number {
  const { width, link, start } = coordinates;
  let logDensity = 0;
  LINK_SDS.forEach((sd, coordinate) => {
    const z = (point[link * width + coordinate] - start[link * width + coordinate]) / sd;
    logDensity -= 0.5 * z * z;
    sums.gradient[link * width + coordinate] -= z / sd;
    sums.information[sums.cell(link, coordinate, coordinate)] += sd ** -2;
  });
  return logDensity;
}
