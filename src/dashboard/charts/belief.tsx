import { scaleLinear } from "d3-scale";
import type { VNode } from "preact";
import type { Belief } from "../../maths/gaussian.ts";
import { clamp } from "../../maths/clamp.ts";
import { count, interval, margin, signed } from "../figures.ts";
import { extent, Frame, path } from "./frame.tsx";

interface Props {
  beliefs: (Belief & { responses: number })[];
  /** Whose belief it is. */
  of: "items" | "learners";
  /** Drawn at the end, where it may differ from the last belief. */
  now?: Belief;
}

/** Beyond this many responses the axis is logarithmic, as a belief moves most at first. */
const MOST_LINEAR = 30;

/** A belief with its interval, response by response. */
export function BeliefChart({ beliefs, of, now = beliefs.at(-1)! }: Props): VNode {
  const [first, last] = [beliefs[0], beliefs.at(-1)!];
  const end = Math.max(last.responses, 5);
  const linear = end <= MOST_LINEAR;
  const place = (responses: number): number => (linear ? responses : Math.log(responses + 2));
  const powers = Array.from({ length: 9 }, (_, power) => 10 ** power);
  const counts = linear
    ? scaleLinear([0, end], [0, 1]).ticks(5)
    : [0, ...powers.flatMap((power) => (end < 3000 ? [3 * power, 10 * power] : 10 * power))];
  const ticks = new Map(counts.filter((tick) => tick <= end).map((tick) => [place(tick), tick]));
  const name = of === "items" ? "Difficulty" : "Ability";
  return (
    <Frame
      summary={`${name} went from ${signed(first.mean)} ${margin(first.sd)} to ${signed(now.mean)} ${margin(now.sd)}`}
      height={250}
      x={{
        domain: [place(0), place(end)],
        ticks: [...ticks.keys()],
        format: (tick) => count(ticks.get(tick)!),
        label: "Responses",
      }}
      y={{ domain: extent([...beliefs, now].flatMap(interval)), label: name }}
    >
      {(x, y) => {
        const along = (pick: (belief: Belief) => number): [number, number][] =>
          beliefs.map((belief) => [x(place(belief.responses)), y(pick(belief))]);
        const [low, high] = [0, 1].map((side) => along((belief) => interval(belief)[side]));
        const whisker = (belief: Belief, at: number): VNode => (
          <>
            <path class="line" d={path(interval(belief).map((value) => [at, y(value)]))} />
            <circle cx={at} cy={y(belief.mean)} r={4.5} />
          </>
        );
        return (
          <>
            <g class={of}>
              <path class="band" d={path([...low, ...high.reverse()])} />
              <path class="line" d={path(along(({ mean }) => mean))} />
              {last.responses > 0 && whisker(now, x(place(last.responses)))}
            </g>
            <g class="expected">{whisker(first, x(place(0)))}</g>
          </>
        );
      }}
    </Frame>
  );
}

/** How far the small interval drawings reach, either side of zero. */
const REACH = 4;

/** A belief as a dot and its interval, small enough for a table's row. */
export function Interval({ belief }: { belief: Belief }): VNode {
  const at = (value: number): string => `${(50 + (48 * clamp(value, -REACH, REACH)) / REACH).toFixed(1)}%`;
  const [low, high] = interval(belief);
  return (
    <svg class="interval" aria-hidden="true">
      <line class="grid" x1="0" x2="100%" y1="50%" y2="50%" />
      <line class="axis" x1="50%" x2="50%" y1="10%" y2="90%" />
      <line class="range" x1={at(low)} x2={at(high)} y1="50%" y2="50%" />
      <circle cx={at(belief.mean)} cy="50%" r={3.5} />
    </svg>
  );
}
