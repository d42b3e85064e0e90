import type { VNode } from "preact";
import type { LearnerHistory } from "../../client/index.ts";
import { count, counted } from "../figures.ts";
import { Frame, path } from "./frame.tsx";

const DAY_MS = 86_400_000;

/** How many topics stood mastered: by day if the history is dated and spans several, and otherwise by response. */
export function MasteredChart({ history }: Pick<LearnerHistory, "history">): VNode {
  const days = history.map(({ at }) => (Date.parse(at ?? "") - Date.parse(history[0].at ?? "")) / DAY_MS);
  const dated = days.every(Number.isFinite) && days.at(-1)! >= 3;
  const places = dated ? days : history.map(({ responses }) => responses);
  const most = Math.max(1, ...history.map(({ mastered }) => mastered));
  return (
    <Frame
      summary={`${counted(history.at(-1)!.mastered, "topic")} mastered at the latest response`}
      height={250}
      x={{
        domain: [0, Math.max(10, places.at(-1)!)],
        format: count,
        label: dated ? "Days since the first response" : "Responses",
      }}
      y={{ domain: [0, most], ticks: [0, Math.ceil(most / 2), most], format: count, label: "Topics" }}
    >
      {(x, y) => (
        <g class="learners">
          <path class="line" d={path(history.map(({ mastered }, index) => [x(places[index]), y(mastered)]))} />
        </g>
      )}
    </Frame>
  );
}
