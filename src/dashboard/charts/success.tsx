import type { VNode } from "preact";
import type { ItemHistory } from "../../api/browse.ts";
import { counted, interval, percent, signed } from "../figures.ts";
import { extent, Frame, path } from "./frame.tsx";

type Group = ItemHistory["success"][number];

/** Where a group's share right should fall nine times in ten, if the model holds. */
function allowed({ expected, responses }: Group): number[] {
  const range = interval({ mean: expected, sd: Math.sqrt((expected * (1 - expected)) / responses) });
  return [Math.max(0, range[0]), Math.min(1, range[1])];
}

const inWords = ({ ability, responses, observed, expected }: Group): string =>
  `${counted(responses, "response")} near ability ${signed(ability, 1)}: ${percent(observed)} right, ${percent(expected)} expected`;

export function SuccessChart({ groups }: { groups: Group[] }): VNode {
  return (
    <Frame
      summary={groups.map(inWords).join(". ")}
      height={250}
      x={{ domain: extent(groups.map(({ ability }) => ability)), label: "Ability before answering" }}
      y={{ domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], format: percent, label: "Share right" }}
    >
      {(x, y) => (
        <>
          <g class="expected">
            {groups.map((group) => (
              <path class="range" d={path(allowed(group).map((share) => [x(group.ability), y(share)]))} />
            ))}
            {groups.map(({ ability, expected }) => (
              <circle cx={x(ability)} cy={y(expected)} r={2.5} />
            ))}
            <path class="line" d={path(groups.map(({ ability, expected }) => [x(ability), y(expected)]))} />
          </g>
          {groups.map((group) => (
            <circle class="learners ringed" cx={x(group.ability)} cy={y(group.observed)} r={5.5}>
              <title>{inWords(group)}</title>
            </circle>
          ))}
        </>
      )}
    </Frame>
  );
}
