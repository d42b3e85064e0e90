import type { BankClient, Item, NextRequest } from "../client/index.ts";
import type { Belief } from "../maths/gaussian.ts";

export type Outcome = { answer: string } | { correct: boolean };

/** A visitor's turn as a learner. It is plain JSON, so that the tab can keep it. */
export interface Sitting {
  learner: string;
  /** The test's name, in an assessment. */
  session?: string;
  abilities: Belief[];
  /** Newest first, each with its difficulty when it was served. */
  answered: { id: string; difficulty: number; score?: number }[];
  served?: { item: Item; difficulty: number; chance: number };
  /** Why there is no next item. */
  reason?: string;
}

export function newSitting(): Sitting {
  const learner = `dashboard-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  return { learner, abilities: [], answered: [] };
}

/** Records the answer to the item served, if there is one, and gets the next. */
export async function advance(bank: BankClient, sitting: Sitting, outcome?: Outcome): Promise<Sitting> {
  const { learner, served, answered, abilities } = sitting;
  // The id is the same if the visitor tries again after an error, so the answer counts once. No time is sent: a
  // visitor who tries buttons would be taken for a learner who is not trying, and move nothing.
  const response: NextRequest["response"] = served && { id: String(answered.length), item: served.item.id, ...outcome };
  const reply = await bank.next({ learner, response });
  const [next] = reply.items;
  const latest = served && { id: served.item.id, difficulty: served.difficulty, score: reply.response?.score };
  return {
    learner,
    session: reply.session,
    abilities: [...abilities, reply.ability!],
    answered: latest ? [latest, ...answered] : answered,
    served: next && { ...(await toAnswer(bank, next.id)), chance: next.p_correct! },
    reason: reply.reason,
  };
}

async function toAnswer(bank: BankClient, id: string): Promise<{ item: Item; difficulty: number }> {
  const { passage, stem, options, answer, also_accept, difficulty } = await bank.item(id);
  return { item: { id, passage, stem, options, answer, also_accept }, difficulty: difficulty.mean };
}
