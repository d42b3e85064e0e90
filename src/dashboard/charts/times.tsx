import type { VNode } from "preact";
import { sum } from "../../maths/statistics.ts";
import type { ItemHistory } from "../../api/browse.ts";
import { count, counted, duration } from "../figures.ts";
import { Frame } from "./frame.tsx";

const TICK_SECONDS = [0.3, 1, 3, 10, 30, 120, 600, 3600];
const FINE_TICK_SECONDS = [0.2, 0.5, 1, 2, 5, 10, 20, 40, 60, 120, 300, 600, 1800, 3600];

/** How long right and wrong answers took, on a logarithmic axis. */
export function TimesChart({ times }: { times: ItemHistory["times"] }): VNode {
  const [from, to] = [Math.log(times[0].from_ms / 1.5), Math.log(times.at(-1)!.to_ms * 1.5)];
  const totals = times.map(({ right, wrong }) => right + wrong);
  const most = Math.max(...totals);
  const commonest = times[totals.indexOf(most)];
  const ticks = (to - from > 4 ? TICK_SECONDS : FINE_TICK_SECONDS).map((seconds) => Math.log(1000 * seconds));
  return (
    <Frame
      summary={`${counted(sum(totals), "timed response")}, most often of about ${duration(commonest.from_ms)}`}
      height={250}
      x={{
        domain: [from, to],
        ticks: ticks.filter((tick) => tick >= from && tick <= to),
        format: (tick) => duration(Math.exp(tick)),
        label: "Time taken",
      }}
      y={{ domain: [0, Math.max(4, 1.05 * most)], format: count, label: "Responses" }}
    >
      {(x, y) =>
        times.map(({ from_ms, to_ms, right, wrong }) => {
          const left = x(Math.log(from_ms)) + 1;
          const width = Math.max(1, x(Math.log(to_ms)) - left - 1);
          return (
            <g>
              <title>{`${duration(from_ms)} to ${duration(to_ms)}: ${count(right)} right, ${count(wrong)} wrong`}</title>
              <rect class="learners" x={left} width={width} y={y(right)} height={y(0) - y(right)} />
              <rect class="wrong" x={left} width={width} y={y(right + wrong)} height={y(0) - y(wrong)} />
            </g>
          );
        })
      }
    </Frame>
  );
}
