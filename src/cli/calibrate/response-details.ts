import type { Observer } from "./read-log.ts";

export interface Choice {
  learners: number[];
  credit: number;
}

/** An item with more different answers than this takes free text, and the rest are not told apart. */
const MOST_ANSWERS = 200;

/** What each item's responses hold besides their scores. Times are kept only if asked for. */
export class ResponseDetails {
  readonly seconds = new Map<number, number[]>();
  /** By item and answer. An omission is the empty answer. */
  readonly choices = new Map<number, Map<string, Choice>>();

  constructor(private readonly keepsTimes: boolean) {}

  readonly observe: Observer = (response, learner, item, score) => {
    const { time_ms: time = 0 } = response;
    if (this.keepsTimes && time > 0) entry(this.seconds, item, () => []).push(time / 1000);
    const answer = response.omitted ? "" : response.answer;
    if (answer === undefined) return;
    const choices = entry(this.choices, item, () => new Map<string, Choice>());
    const key = choices.size < MOST_ANSWERS || choices.has(answer) ? answer : "(other answers)";
    const choice = entry(choices, key, () => ({ learners: [], credit: 0 }));
    choice.learners.push(learner);
    choice.credit += score;
  };
}

function entry<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}
