import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../../api/browse.ts";
import { naturalOrder } from "../../records/text.ts";
import { logits } from "../charts/frame.tsx";
import { occupied, TopicStrip } from "../charts/scale-map.tsx";
import { count, counted, share } from "../figures.ts";
import { href } from "../place.ts";
import { Card } from "./page.tsx";
import { FilterSelect } from "./paging.tsx";

const ROWS = 200;

export function TopicPicker(props: { overview?: Overview; topic?: string; onTopic: (topic: string) => void }): VNode {
  const { overview, topic = "", onTopic } = props;
  const names = new Set([...(overview?.topics.map((each) => each.topic) ?? []), ...(topic ? [topic] : [])]);
  return (
    <FilterSelect
      label="Topic"
      all="All topics"
      choices={[...names].sort(naturalOrder).map((name) => [name, name])}
      chosen={topic}
      onChoose={onTopic}
    />
  );
}

/** Every topic, the worst served first. */
export function Topics({ bank, overview }: { bank: string; overview: Overview }): VNode {
  const [shown, setShown] = useState(ROWS);
  const { topics } = overview;
  const domain = occupied(overview);
  return (
    <Card
      title="Topics"
      note={`${counted(topics.length, "topic")}, the worst served first. A learner is short if the topic has no item within half a logit of the difficulty that suits them.`}
    >
      <div class="scroll short" tabIndex={0}>
        <table class="topics">
          <thead>
            <tr>
              <th>Topic</th>
              <th class="number">Items</th>
              <th>
                Difficulty, {logits(domain[0])} to {logits(domain[1])}
              </th>
              <th class="number">Learners short</th>
            </tr>
          </thead>
          <tbody>
            {topics.slice(0, shown).map((topic) => (
              <tr key={topic.topic}>
                <th scope="row">
                  <a href={href({ bank, page: "items", topic: topic.topic })}>{topic.topic}</a>
                </th>
                <td class="number">{count(topic.total)}</td>
                <td>
                  {topic.unknown < topic.total && <TopicStrip {...{ topic, overview, domain }} />}
                  {topic.unknown > 0 && <small>{count(topic.unknown)} not measured yet</small>}
                </td>
                <td class="number">{topic.short === null ? "–" : share(topic.short)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {topics.length > shown && <button onClick={() => setShown(shown + ROWS)}>Show more topics</button>}
      </div>
    </Card>
  );
}
