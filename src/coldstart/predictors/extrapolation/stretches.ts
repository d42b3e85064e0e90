/** New items come in stretches: a new topic, or the next part of a course. This is what training saw of those. */
import * as z from "zod";
import { correlation, mean, sd } from "../../../maths/statistics.ts";
import type { ItemFeatures } from "../../features/item-features.ts";
import { packSet, unpackSet } from "../../features/packing.ts";
import { EXTRAPOLATION } from "../../tuning.ts";
import { heldOutSets, type Example } from "../example.ts";
import { boundedSchema } from "../design.ts";

export const stretchesSchema = z.object({
  /** The topics that training saw, and how many different sets of them. */
  topics: z.base64(),
  topic_sets: z.int().min(1),
  /** Null where the items had no order. A slope is the change in target for each position, or 0 if it is not clear. */
  order: z
    .object({
      first: boundedSchema,
      last: boundedSchema,
      mean: boundedSchema,
      slope: boundedSchema,
      slope_within_topics: boundedSchema,
    })
    .nullable(),
});
type Stretches = z.infer<typeof stretchesSchema>;

const PERIODS = 5;

const byTopics = (examples: readonly Example[]): number[][] =>
  heldOutSets(examples.map(({ features }) => ({ group: features.topics })));

/** Each example's stretch: its topics, or where all have the same, its fifth of the order of submission. */
export function stretchesOf(examples: readonly Example[]): string[] {
  if (byTopics(examples).length > 1) return examples.map(({ features }) => features.topics);
  const positions = examples.map(({ position = 0 }) => position);
  const sorted = positions.toSorted((a, b) => a - b);
  return positions.map((position) => String(Math.floor((PERIODS * sorted.indexOf(position)) / sorted.length)));
}

/** The least-squares slope of target on position, with an intercept for each set. */
function trend(examples: readonly Example[], sets: number[][]): number {
  const centred = (read: (example: Example) => number): number[] =>
    sets.flatMap((set) => {
      const values = set.map((at) => read(examples[at]));
      const centre = mean(values);
      return values.map((value) => value - centre);
    });
  const [positions, targets] = [centred(({ position }) => position!), centred(({ target }) => target)];
  const r = correlation(positions, targets);
  return Math.abs(r) * Math.sqrt(examples.length - sets.length) > EXTRAPOLATION.clearTrend
    ? (r * sd(targets)) / sd(positions)
    : 0;
}

/**
 * Whether difficulty follows the order of a file in a way that the model, with this R², cannot see. The file is then
 * likely the start of a course. One that is sorted by its targets says nothing about what comes next.
 */
export function followsFileOrder(examples: readonly { index: number; target: number }[], r2: number): boolean {
  const targets = examples.toSorted((a, b) => a.index - b.index).map(({ target }) => target);
  const steps = new Set(targets.slice(1).map((target, at) => Math.sign(target - targets[at])));
  return (
    steps.has(1) && steps.has(-1) && correlation([...targets.keys()], targets) ** 2 - r2 > EXTRAPOLATION.orderShare
  );
}

export function fitStretches(examples: readonly Example[]): Stretches {
  const sets = byTopics(examples);
  const positions = examples.flatMap(({ position }) => position ?? []);
  return {
    topics: packSet(new Set(sets.flatMap(([first]) => unpackSet(examples[first].features.topics)))),
    topic_sets: sets.length,
    order:
      positions.length < examples.length
        ? null
        : {
            first: Math.min(...positions),
            last: Math.max(...positions),
            mean: mean(positions),
            slope: trend(examples, [[...examples.keys()]]),
            slope_within_topics: trend(examples, sets),
          },
  };
}

export interface Placement {
  newTopic: boolean;
  /** Whether it lies outside every stretch that validation held out. */
  newStretch: boolean;
  /** Where the trend along the course puts it, from the training mean. Undefined without one, or within training's span. */
  trend?: number;
}

export function placeOf(
  { topics, topic_sets, order }: Stretches,
  features: ItemFeatures,
  position?: number,
): Placement {
  const seen = unpackSet(topics);
  const newTopic = unpackSet(features.topics).some((topic) => !seen.includes(topic));
  if (!order || position === undefined || (position >= order.first && position <= order.last))
    return { newTopic, newStretch: newTopic };
  const slope = newTopic ? order.slope : order.slope_within_topics;
  return { newTopic, newStretch: newTopic || topic_sets === 1, trend: slope * (position - order.mean) || undefined };
}
