/** A source of uniform numbers in [0, 1). Seed one with d3-random's `randomLcg`. */
export type Random = () => number;
