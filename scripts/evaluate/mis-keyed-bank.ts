import { randomNormal } from "d3-random";
import { logistic } from "../../src/maths/logistic.ts";
import { shuffled, type Random } from "../../src/maths/random.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";

export interface Setting {
  /** Whether the bank picks the items, or they are dealt at random. */
  adaptive: boolean;
  /** Whether the bank is told the options and which one was chosen, or only the score. */
  answers: boolean;
}

/** Each item as it stood at its 100th response, or at the end if it never had that many. */
export interface Verdict {
  misKeyed: boolean;
  flagged: boolean;
  /** Whether the flag names the option that is really right. */
  named: boolean;
}

const ITEMS = 200;
const RESPONSES = 100;
const LENGTH = 25;
const OPTIONS = 4;

/**
 * A new bank of four-option items, one in ten of them mis-keyed. Option 0 is always the right one. Items differ in
 * discrimination, distractors differ in appeal, and a learner who does not know guesses right one time in four.
 */
export function runMisKeyedBank({ adaptive, answers }: Setting, random: Random): Verdict[] {
  const normal = randomNormal.source(random)();
  const tutor = new LocalTutor(withDefaults({}), random, 20);
  const items = Array.from({ length: ITEMS }, (_, id) => {
    const key = id % 10 === 0 ? 1 : 0;
    tutor.specify(id, answers ? { options: OPTIONS, keyOption: key } : {});
    const appeal = Array.from({ length: OPTIONS - 1 }, () => Math.exp(0.6 * normal()));
    return { id, key, a: Math.exp(0.3 * normal()), b: 1.2 * normal(), appeal, responses: 0 };
  });
  function choose({ a, b, appeal }: (typeof items)[number], ability: number): number {
    if (random() < logistic(a * (ability - b)) || random() < 1 / OPTIONS) return 0;
    let left = random() * appeal.reduce((sum, share) => sum + share);
    return 1 + appeal.findIndex((share) => (left -= share) <= 0);
  }
  function judge(item: number): Verdict {
    const flag = tutor.bank.model.describe(item).flags.find(({ kind }) => kind === "mis_keyed");
    return { misKeyed: items[item].key !== 0, flagged: flag !== undefined, named: flag?.option === 0 };
  }

  const verdicts: Verdict[] = [];
  for (let learner = 0; learner < (1.2 * ITEMS * RESPONSES) / LENGTH; learner++) {
    const ability = normal();
    for (const dealt of shuffled(items, random).slice(0, LENGTH)) {
      const item = adaptive ? items[tutor.next(learner).items[0].item] : dealt;
      const option = choose(item, ability);
      tutor.respond(learner, { item: item.id, score: Number(option === item.key), option: answers ? option : -1 });
      if (++item.responses === RESPONSES) verdicts[item.id] = judge(item.id);
    }
  }
  tutor.bank.flush();
  return items.map(({ id }) => verdicts[id] ?? judge(id));
}

/** The shares of mis-keyed items that are flagged and that have the right option named, and of sound ones flagged. */
export function flagRates(verdicts: readonly Verdict[]): { caught: number; named: number; falseAlarms: number } {
  const wrong = verdicts.filter(({ misKeyed }) => misKeyed);
  const sound = verdicts.filter(({ misKeyed }) => !misKeyed);
  return {
    caught: wrong.filter(({ flagged }) => flagged).length / wrong.length,
    named: wrong.filter(({ named }) => named).length / wrong.length,
    falseAlarms: sound.filter(({ flagged }) => flagged).length / sound.length,
  };
}
