import type { VNode } from "preact";
import { clamp } from "../../maths/clamp.ts";
import { sum } from "../../maths/statistics.ts";
import type { Overview } from "../../api/browse.ts";
import { count, counted, share, signed } from "../figures.ts";
import { Frame } from "./frame.tsx";

/** The stretch of the scale that has anything on it, in whole logits. A stray in the far tail is let go. */
export function occupied({ scale, learners, items, topics, gaps }: Overview): [number, number] {
  const places = [learners, items, ...topics.map((topic) => topic.items)].flatMap((bins) => {
    const least = Math.max(...bins) / 200;
    return bins.flatMap((number, bin) => (number > least ? scale.from + (bin + 0.5) * scale.step : []));
  });
  places.push(...gaps.flatMap((gap) => (gap.learners >= 0.01 ? [gap.from, gap.to] : [])));
  const distinct = [...new Set(places)];
  return [Math.floor(Math.min(-3, ...distinct)), Math.ceil(Math.max(3, ...distinct))];
}

/** Learners above the line by ability, and items below it by difficulty. */
export function ScaleMap({ overview }: { overview: Overview }): VNode {
  const { scale, learners, items, gaps } = overview;
  const domain = occupied(overview);
  return (
    <Frame
      summary={`${counted(sum(learners), "learner")} by ability and ${counted(sum(items), "item")} by difficulty`}
      height={300}
      x={{ domain, label: "← weaker, easier  ·  logits  ·  stronger, harder →" }}
      y={{ domain: [-1.12, 1.05], ticks: [] }}
    >
      {(x, y) => {
        const bars = (bins: number[], noun: string, direction: number): VNode[] =>
          bins.flatMap((number, bin) => {
            const from = scale.from + bin * scale.step;
            if (number === 0 || from < domain[0] || from >= domain[1]) return [];
            const height = Math.max(2, y(0) - y(number / Math.max(...bins)));
            return (
              <rect
                key={bin}
                class={`${noun}s moving`}
                x={x(from) + 1}
                width={Math.max(1, x(scale.step) - x(0) - 2)}
                y={direction > 0 ? y(0) - 2 - height : y(0) + 2}
                height={height}
                rx={2.5}
              >
                <title>{`${counted(number, noun)} from ${signed(from)} to ${signed(from + scale.step)}`}</title>
              </rect>
            );
          });
        return (
          <>
            {gaps
              .map((gap) => ({ ...gap, from: clamp(gap.from, ...domain), to: clamp(gap.to, ...domain) }))
              .map(({ from, to, learners: short }) => (
                <rect class="gap" x={x(from)} width={x(to) - x(from)} y={y(0) + 2} height={y(-1.12) - y(0) - 3} rx={4}>
                  <title>{`${share(short)} of learners need more items here`}</title>
                </rect>
              ))}
            <g>{bars(learners, "learner", 1)}</g>
            <g>{bars(items, "item", -1)}</g>
            <line class="axis" x1={x(domain[0])} x2={x(domain[1])} y1={y(0)} y2={y(0)} />
            <text class="name" x={x(domain[1])} y={y(0.92)} text-anchor="end">
              {count(sum(learners))} learners
            </text>
            <text class="name" x={x(domain[1]) - 6} y={y(-1)} text-anchor="end">
              {count(sum(items))} items
            </text>
          </>
        );
      }}
    </Frame>
  );
}

/** One topic's items along the scale, darker where there are more, with its gaps. */
export function TopicStrip(props: { topic: Overview["topics"][number]; overview: Overview; domain: number[] }): VNode {
  const { items, gaps } = props.topic;
  const { from, step } = props.overview.scale;
  const [low, high] = props.domain;
  const most = Math.max(...items);
  return (
    <svg class="strip" viewBox={`${low} 0 ${high - low} 1`} preserveAspectRatio="none" aria-hidden="true">
      {gaps.map((gap) => (
        <rect class="gap" x={gap.from} width={gap.to - gap.from} height={1} />
      ))}
      {items.map(
        (number, bin) =>
          number > 0 && (
            <rect
              class="items"
              x={from + (bin + 0.06) * step}
              width={0.88 * step}
              y={0.15}
              height={0.7}
              opacity={0.3 + (0.7 * number) / most}
            />
          ),
      )}
    </svg>
  );
}
