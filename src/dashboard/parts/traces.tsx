import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { EPISODES, type Episode } from "../../coldstart/episodes/episode.ts";
import type { Explanation } from "../../coldstart/views.ts";
import { percent } from "../figures.ts";
import { Card } from "./page.tsx";
import { Text } from "./text.tsx";

type Trace = Explanation["traces"][number];

/** Runs of sentences with one episode, parted also where the thinking ends. */
function runsOf({ sentences }: Trace): Trace["sentences"] {
  const runs: Trace["sentences"] = [];
  for (const sentence of sentences) {
    const last = runs.at(-1);
    if (last?.episode === sentence.episode && last.part === sentence.part) last.text += ` ${sentence.text}`;
    else runs.push({ ...sentence });
  }
  return runs;
}

function outcomeOf({ truncated, correct, option }: Trace): string {
  if (truncated) return "It was cut off.";
  if (correct === null) return "";
  return correct ? "It reached the key." : `It did not reach the key${option === null ? "" : `, and chose ${option}`}.`;
}

/** A solver's reasoning, coloured by episode. Each run is also named, so that it reads without colour. */
export function Traces({ traces }: { traces: Trace[] }): VNode {
  const [chosen, choose] = useState(0);
  const [only, setOnly] = useState<Episode>();
  const trace = traces[chosen] ?? traces[0];
  const runs = runsOf(trace);
  const nameOf = ({ model, profile }: Trace, index: number): string =>
    [model, profile].filter(Boolean).join(", ") || `Trace ${index + 1}`;
  const picker = traces.length > 1 && (
    <select aria-label="Trace" value={chosen} onChange={(event) => choose(Number(event.currentTarget.value))}>
      {traces.map((each, index) => (
        <option value={index}>{nameOf(each, index)}</option>
      ))}
    </select>
  );
  return (
    <Card title="Trace" note={`${nameOf(trace, chosen)}. ${outcomeOf(trace)}`} aside={picker}>
      <div class="trajectory" aria-hidden="true">
        {runs.map(({ episode, text }) => (
          <span data-episode={episode} style={{ flexGrow: text.length }} title={episode} />
        ))}
      </div>
      <div class="row" role="group" aria-label="Show one episode">
        {EPISODES.filter((episode) => trace.episodes[episode] > 0).map((episode) => (
          <button
            class="episode"
            data-episode={episode}
            aria-pressed={only === episode}
            onClick={() => setOnly(only === episode ? undefined : episode)}
          >
            {episode} <small>{percent(trace.episodes[episode])}</small>
          </button>
        ))}
      </div>
      <ol class="runs" tabIndex={0} aria-label="The reasoning">
        {runs.map(({ episode, part, text }, index) => (
          <li
            data-episode={episode}
            hidden={only !== undefined && only !== episode && trace.episodes[only] > 0}
            class={part === "answer" && runs[index - 1]?.part === "think" ? "solution" : undefined}
          >
            <b>{episode}</b>
            <span dir="auto">
              <Text>{text}</Text>
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
