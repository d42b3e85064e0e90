import type { VNode } from "preact";
import { sum } from "../../maths/moments.ts";
import type { Item, ItemView } from "../../client/index.ts";
import { answerKey, NO_KEY } from "../../records/grading.ts";
import { count, percent, signed } from "../figures.ts";

/** The keys of the options in each right answer. */
export function rightOptions(item: Item): string[][] {
  const { options, right } = answerKey(item, NO_KEY);
  return right.map((slots) => options.filter(({ slot }) => slots.includes(slot)).map(({ key }) => key));
}

export function Wording({ item }: { item: Pick<Item, "passage" | "stem"> }): VNode {
  return (
    <>
      {item.passage && (
        <blockquote class="passage" dir="auto" tabIndex={0}>
          {item.passage}
        </blockquote>
      )}
      {item.stem && (
        <p class="stem" dir="auto">
          {item.stem}
        </p>
      )}
    </>
  );
}

/** Each option, with how many chose it and how able they were. */
export function OptionsChosen({ item }: { item: ItemView }): VNode {
  const right = rightOptions(item).flat();
  const total = sum(item.choices.map((choice) => choice.count));
  return (
    <table class="options">
      <thead>
        <tr>
          <th>Option</th>
          {total > 0 && <th colSpan={2}>Chosen by</th>}
          {total > 0 && <th class="number">Their ability</th>}
        </tr>
      </thead>
      <tbody>
        {item.options?.map(({ key, text }) => {
          const choice = item.choices.find((chosen) => chosen.key === key);
          const share = (choice?.count ?? 0) / total;
          const ability = choice?.mean_ability ?? undefined;
          return (
            <tr class={right.includes(key) ? "right" : undefined}>
              <th scope="row">
                <span class="letter">{key}</span> <bdi>{text}</bdi>{" "}
                {right.includes(key) && <span class="tag good">Key</span>}
              </th>
              {total > 0 && (
                <>
                  <td class="share">
                    <span class="bar" style={{ width: percent(share) }} />
                  </td>
                  <td class="number">
                    {percent(share)} <small>{count(choice?.count ?? 0)}</small>
                  </td>
                  <td class="number">{ability === undefined ? "–" : signed(ability)}</td>
                </>
              )}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
