import { statusWhen } from "../../src/cli/connect.ts";
import type { BankClient } from "../../src/client/index.ts";
import { all } from "../support/server.ts";

export const BANKS = ["practice", "exam"];

/** What a user can read of a bank. */
export async function contentsOf(bank: BankClient) {
  const { learned, recalibration, refit, ...status } = await statusWhen(bank, ({ pending }) => pending === 0);
  const learners = await Promise.all((await all(bank.learners())).map(({ learner }) => bank.learner(learner)));
  return {
    status,
    learners,
    items: await all(bank.items({ traces: true })),
    responses: await all(bank.responses()),
    sessions: await Promise.all(
      learners.flatMap(({ learner, sessions }) => sessions.map((name) => bank.session(learner, name))),
    ),
  };
}
