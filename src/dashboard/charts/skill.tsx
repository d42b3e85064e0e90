import type { VNode } from "preact";
import type { Skill } from "../../coldstart/views.ts";
import { counted, signed } from "../figures.ts";
import { href } from "../place.ts";
import { extent, Frame, path } from "./frame.tsx";

/** Each item's predicted difficulty against its measured one. A perfect predictor would put all on the diagonal. */
export function SkillChart({ bank, points }: { bank: string; points: Skill["points"] }): VNode {
  const domain = extent(points.flatMap(({ predicted, measured }) => [predicted.mean, measured.mean]));
  return (
    <Frame
      summary={`Predicted against measured difficulty, for ${counted(points.length, "item")}`}
      height={360}
      x={{ domain, label: "Predicted difficulty" }}
      y={{ domain, label: "Measured difficulty" }}
    >
      {(x, y) => (
        <>
          <path class="expected line dashed" d={path(domain.map((value) => [x(value), y(value)]))} />
          {points.map(({ id, predicted, measured }) => (
            <a href={href({ bank, page: "item", item: id })} tabindex={-1}>
              <circle
                class="items point"
                cx={x(predicted.mean)}
                cy={y(measured.mean)}
                r={points.length > 300 ? 2.5 : 4.5}
              >
                <title>{`${id}: predicted ${signed(predicted.mean)}, measured ${signed(measured.mean)}`}</title>
              </circle>
            </a>
          ))}
        </>
      )}
    </Frame>
  );
}
