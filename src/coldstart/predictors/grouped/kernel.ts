/** How alike items are in the eyes of one feature group. */
import { dot } from "../../../maths/vectors.ts";
import { pack, rounded } from "../../features/packing.ts";
import { meanBag, WORD_BUCKETS } from "../../features/words.ts";
import { fitScaling, standardise } from "../design.ts";
import { entry, fourDots, rowStart, type Rows } from "../symmetric.ts";
import { GROUPS, type ColumnGroup, type GroupName, type Input, type WordGroup } from "./groups.ts";
import { gaussianKernel, type TermBody } from "./term.ts";

export interface Kernel {
  /** The variance over the training items of a function drawn from this kernel. */
  spread: number;
  /** The item's likeness to each of the first `count` training items. The array is reused by the next call. */
  row(input: Input, count: number): ArrayLike<number>;
  /** The function Σ coefficients[j] · k(item, training item j). It holds until the next call. */
  expansion(coefficients: Float64Array): (input: Input) => number;
  /** The same function, in a form that can be stored. */
  body(coefficients: Float64Array): TermBody;
}

const UNIT = 65535;

function addUsers(
  entries: Int32Array,
  from: number,
  to: number,
  limit: number,
  value: number,
  out: Float64Array,
): void {
  for (let at = from; at < to; at++) {
    const found = entries[at];
    if (found >= limit) break;
    out[found >> 16] += value * (found & 0xffff);
  }
}

/** An index from each word to the items that use it, so that a row costs only the words that two items share. */
function wordKernel(group: WordGroup, inputs: readonly Input[]): Kernel {
  const starts = new Int32Array(WORD_BUCKETS + 1);
  for (const input of inputs) for (const bucket of meanBag(group.read(input)).buckets) starts[bucket + 1]++;
  for (let bucket = 0; bucket < WORD_BUCKETS; bucket++) starts[bucket + 1] += starts[bucket];
  // An entry is an item's position above the low 16 bits, which hold its value.
  const entries = new Int32Array(starts[WORD_BUCKETS]);
  const next = starts.slice();
  const centre = new Float64Array(WORD_BUCKETS);
  let squares = 0;
  inputs.forEach((input, item) => {
    const { buckets, values } = meanBag(group.read(input));
    buckets.forEach((bucket, at) => {
      entries[next[bucket]++] = (item << 16) | Math.round(values[at] * UNIT);
      centre[bucket] += values[at] / inputs.length;
      squares += values[at] ** 2 / inputs.length;
    });
  });
  const out = new Float64Array(inputs.length);
  const weightOf = (bucket: number, coefficients: Float64Array): number => {
    let sum = 0;
    for (let at = starts[bucket]; at < starts[bucket + 1]; at++)
      sum += coefficients[entries[at] >>> 16] * (entries[at] & 0xffff);
    return sum / UNIT;
  };
  // An item is read several times over, with more and more of its traces, so each word's weight is worked out once.
  const weights = new Float64Array(WORD_BUCKETS);
  const weighedFor = new Int32Array(WORD_BUCKETS);
  let expansions = 0;
  return {
    spread: squares - dot(centre, centre),
    row(input, count) {
      const { buckets, values } = meanBag(group.read(input));
      out.fill(0);
      for (let word = 0; word < buckets.length; word++) {
        addUsers(entries, starts[buckets[word]], starts[buckets[word] + 1], count << 16, values[word] / UNIT, out);
      }
      return out;
    },
    expansion(coefficients) {
      const current = ++expansions;
      return (input) => {
        const { buckets, values } = meanBag(group.read(input));
        let sum = 0;
        for (let word = 0; word < buckets.length; word++) {
          const bucket = buckets[word];
          if (weighedFor[bucket] !== current) weights[bucket] = weightOf(bucket, coefficients);
          weighedFor[bucket] = current;
          sum += weights[bucket] * values[word];
        }
        return sum;
      };
    },
    body: (coefficients) => ({
      form: "words",
      weights: pack(weights.map((_, bucket) => weightOf(bucket, coefficients))),
    }),
  };
}

function columnKernel(group: ColumnGroup, inputs: readonly Input[]): Kernel | undefined {
  const raw = inputs.map((input) => group.read(input));
  const width = raw.find(Boolean)?.length;
  if (!width) return undefined;
  const scaling = fitScaling(raw.filter((row): row is ArrayLike<number> => row?.length === width));
  const scoresOf = (row?: ArrayLike<number>): Float64Array =>
    row?.length === width ? standardise(row, scaling) : new Float64Array(width);
  const points: Rows = {
    values: new Float64Array(raw.length * width),
    starts: Int32Array.from(raw, (_, item) => item * width),
  };
  const squares = Float64Array.from(raw, (row, item) => {
    const scores = scoresOf(row);
    points.values.set(scores, item * width);
    return dot(scores, scores);
  });
  const meanSquare = dot(points.values, points.values) / raw.length;
  const out = new Float64Array(raw.length);
  const curved = group.form === "curved";

  function row(input: Input, count: number): Float64Array {
    const scores = scoresOf(group.read(input));
    for (let item = 0; item < count; item += 4) fourDots(scores, 0, points, item, 0, scores.length, out);
    if (!curved) return out;
    const own = dot(scores, scores);
    for (let item = 0; item < count; item++)
      out[item] = gaussianKernel(own + squares[item] - 2 * out[item], scores.length);
    return out;
  }

  /** A linear kernel's function has one weight for each column. */
  function weightsOf(coefficients: Float64Array): Float64Array {
    const weights = new Float64Array(scaling.mean.length);
    const { values } = points;
    for (let item = 0, at = 0; item < coefficients.length; item++) {
      const coefficient = coefficients[item];
      for (let column = 0; column < weights.length; column++) weights[column] += coefficient * values[at++];
    }
    return weights;
  }

  return {
    spread: curved ? 1 - gaussianKernel(2 * meanSquare, width) : meanSquare,
    row,
    expansion(coefficients) {
      if (curved) return (input) => dot(coefficients, row(input, raw.length));
      let weights: Float64Array | undefined;
      return (input) => dot((weights ??= weightsOf(coefficients)), scoresOf(group.read(input)));
    },
    body: (coefficients) =>
      curved
        ? { form: "curved", scaling, points: pack(points.values), weights: rounded(coefficients) }
        : { form: "linear", scaling, weights: rounded(weightsOf(coefficients)) },
  };
}

/** Up to this many items, every group's Gram matrix is kept, in 12 MB. Beyond it, rows are made again when needed. */
const GRAM_KEPT_UP_TO = 640;

/** The same kernel, with each pair of training items compared only once. */
function withGramMatrix(kernel: Kernel, inputs: readonly Input[]): Kernel {
  const gram = new Float32Array(rowStart(inputs.length));
  inputs.forEach((input, item) => {
    const row = kernel.row(input, item + 1);
    for (let other = 0, at = rowStart(item); other <= item; other++) gram[at++] = row[other];
  });
  const positions = new Map(inputs.map((input, item) => [input, item]));
  return {
    ...kernel,
    row(input, count) {
      const item = positions.get(input) ?? -1;
      return count <= item + 1 ? gram.subarray(rowStart(item)) : kernel.row(input, count);
    },
    expansion(coefficients) {
      const ofOthers = kernel.expansion(coefficients);
      return (input) => {
        const item = positions.get(input);
        if (item === undefined) return ofOthers(input);
        let sum = 0;
        for (let other = 0; other < coefficients.length; other++) sum += coefficients[other] * gram[entry(item, other)];
        return sum;
      };
    },
  };
}

export interface GroupKernel {
  name: GroupName;
  kernel: Kernel;
}

/** A kernel for each of the groups that can tell the items apart. */
export function kernelsOf(names: readonly GroupName[], inputs: readonly Input[]): GroupKernel[] {
  return names.flatMap((name) => {
    const group = GROUPS[name];
    const kernel = group.form === "words" ? wordKernel(group, inputs) : columnKernel(group, inputs);
    if (!kernel || !(kernel.spread > 1e-3)) return [];
    return { name, kernel: inputs.length <= GRAM_KEPT_UP_TO ? withGramMatrix(kernel, inputs) : kernel };
  });
}
