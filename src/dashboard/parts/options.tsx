import type { VNode } from "preact";
import { sum } from "../../maths/statistics.ts";
import type { Item, ItemView } from "../../client/index.ts";
import { count, percent, signed } from "../figures.ts";
import { rightOptions } from "../item-draft.ts";
import { Text } from "./text.tsx";

export function Wording({ item }: { item: Pick<Item, "passage" | "stem"> }): VNode {
  return (
    <>
      {item.passage && (
        <blockquote class="passage" dir="auto" tabIndex={0}>
          <Text>{item.passage}</Text>
        </blockquote>
      )}
      {item.stem && (
        <p class="stem" dir="auto">
          <Text>{item.stem}</Text>
        </p>
      )}
    </>
  );
}

/** An item's text, with its options or its key. */
export function Question({ item }: { item: ItemView }): VNode {
  const answers = [item.answer ?? [], item.also_accept ?? []].flat();
  const choice = Boolean(item.options?.length);
  return (
    <>
      <Wording item={item} />
      {choice && <OptionsChosen item={item} />}
      {answers.length > 0 && rightOptions(item).length < answers.length && (
        <p>
          Key: <Text>{answers.join(" or ")}</Text>
        </p>
      )}
      {answers.length === 0 && (choice || item.stem) && (
        <p class="muted">It has no key, so it needs ready-made scores, and learner tokens are not served it.</p>
      )}
    </>
  );
}

/** Each option, with how many chose it and how able they were. */
function OptionsChosen({ item }: { item: ItemView }): VNode {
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
                <span class="letter">{key}</span>{" "}
                <bdi>
                  <Text>{text}</Text>
                </bdi>{" "}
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
