import type { VNode } from "preact";
import { count } from "../figures.ts";
import { Frame, path } from "./frame.tsx";

export const WINDOW_S = 60;

/** Responses a second, at so many seconds before now. */
export function RateChart({ rates }: { rates: [ago: number, rate: number][] }): VNode {
  const most = Math.max(4, ...rates.map(([, rate]) => rate));
  const span = [15, 30, WINDOW_S].find((seconds) => seconds >= (rates[0]?.[0] ?? 0))!;
  return (
    <Frame
      summary="Responses a second over the last minute"
      height={150}
      x={{ domain: [span, 0], ticks: [span, (2 * span) / 3, span / 3, 0], format: (ago) => (ago ? `${ago} s` : "now") }}
      y={{ domain: [0, 1.25 * most], format: (rate) => (rate < 1000 ? count(rate) : `${rate / 1000}k`) }}
    >
      {(x, y) => {
        if (rates.length === 0) return null;
        const line = rates.map(([ago, rate]): [number, number] => [x(ago), y(rate)]);
        const [first, last] = [line[0], line.at(-1)!];
        return (
          <g class="learners">
            <path class="band" d={path([[first[0], y(0)], ...line, [last[0], y(0)]])} />
            <path class="line" d={path(line)} />
            <circle cx={last[0]} cy={last[1]} r={3.5} />
          </g>
        );
      }}
    </Frame>
  );
}
