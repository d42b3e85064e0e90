// A tutor for the times tables. node.js, index.html and worker.js share it.
import { createBank, restoreBank } from "itemwise/core";

const TABLES = [2, 5, 7, 8];
const FACTORS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];

/** The bank that was saved as this text, or else a new one. */
export function openBank(saved, options) {
  if (saved) return restoreBank(JSON.parse(saved));
  const bank = createBank({ policy: "mastery" }, options);
  bank.submit(
    TABLES.flatMap((table) =>
      FACTORS.map((factor) => ({
        id: `${factor}x${table}`,
        stem: `${factor} × ${table}`,
        answer: String(factor * table),
        topics: [`${table} times table`],
      })),
    ),
  );
  return bank;
}

/** One line for each table. */
export function progress(bank, learner) {
  return bank
    .learner(learner)
    .topics.map(({ topic, state, responses }) => `${topic}: ${state} (${responses} answered)`);
}
