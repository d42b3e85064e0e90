import type { LearnerRows } from "./learner-rows.ts";

/**
 * The items in parts that nothing ties together, the largest part first. Two items are tied by a learner who met both,
 * or by both being anchors. These are the connected components, found by union-find.
 */
export function unlinkedParts(rows: LearnerRows, anchors: readonly number[]): number[][] {
  const parent = Int32Array.from({ length: rows.items }, (_, item) => item);
  const root = (item: number): number => {
    while (parent[item] !== item) item = parent[item] = parent[parent[item]];
    return item;
  };
  const tie = (one: number, other: number): void => void (parent[root(other)] = root(one));
  for (const anchor of anchors) tie(anchors[0], anchor);
  for (let learner = 0; learner < rows.learners; learner++)
    for (let cell = rows.start[learner] + 1; cell < rows.start[learner + 1]; cell++)
      tie(rows.item[cell - 1], rows.item[cell]);
  const parts = new Map<number, number[]>();
  for (let item = 0; item < rows.items; item++)
    if (rows.met[item] > 0) (parts.get(root(item)) ?? parts.set(root(item), []).get(root(item))!).push(item);
  return [...parts.values()].sort((one, other) => other.length - one.length);
}
