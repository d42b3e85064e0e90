import { scaleLinear } from "d3-scale";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { signed } from "../figures.ts";

type Scale = (value: number) => number;

interface Axis {
  domain: [number, number];
  ticks?: number[];
  format?: (value: number) => string;
  label?: string;
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  summary: string;
  height: number;
  x: Axis;
  y: Axis;
  children: (x: Scale, y: Scale) => ComponentChildren;
}

export const logits = (value: number): string => signed(value, 2).replace(/\.?0+$/, "") || "0";

/** The range of some values, with a little room, and at least `least` wide. */
export function extent(values: number[], least = 1): [number, number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = Math.max(0.06 * (high - low), (least - (high - low)) / 2);
  return [low - room, high + room];
}

export function path(points: [number, number][]): string {
  return `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
}

/** Axes and a grid, as wide as the space that there is. */
export function Frame({ summary, height, x: across, y: up, children }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(box.current!);
    setWidth(box.current!.clientWidth);
    return () => observer.disconnect();
  }, []);
  const [left, right, top] = [up.ticks?.length === 0 ? 10 : 44, width - 12, up.label ? 26 : 8];
  const bottom = height - (across.label ? 42 : 22);
  const x = scaleLinear(across.domain, [left, right]);
  const y = scaleLinear(up.domain, [bottom, top]);
  return (
    <div ref={box} class="chart" style={{ height: `${height}px` }}>
      {width > 0 && (
        <svg width={width} height={height} role="img" aria-label={summary}>
          <g aria-hidden="true">
            {(up.ticks ?? y.ticks(height / 60)).map((tick) => (
              <>
                <line class="grid" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
                <text x={left - 8} y={y(tick) + 4} text-anchor="end">
                  {(up.format ?? logits)(tick)}
                </text>
              </>
            ))}
            <line class="axis" x1={left} x2={right} y1={bottom} y2={bottom} />
            {(across.ticks ?? x.ticks(width / 90)).map((tick) => (
              <text x={x(tick)} y={bottom + 17} text-anchor="middle">
                {(across.format ?? logits)(tick)}
              </text>
            ))}
            <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
              {across.label}
            </text>
            <text y={11}>{up.label}</text>
          </g>
          {children(x, y)}
        </svg>
      )}
    </div>
  );
}

export function Legend({ entries }: { entries: Record<string, string> }): VNode {
  return (
    <ul class="legend">
      {Object.entries(entries).map(([kind, name]) => (
        <li class={kind}>{name}</li>
      ))}
    </ul>
  );
}
