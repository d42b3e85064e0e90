/** How well a family predicts variants that nobody has answered: tsx scripts/evaluate/families.ts DATA. */
import { hash53 } from "../../src/records/hash.ts";
import { mean, sd } from "../../src/maths/statistics.ts";
import { Z_90 } from "../../src/maths/gaussian.ts";
import { LocalBank } from "../../src/simulation/local-bank.ts";
import { readLog } from "./learners/logs.ts";

const FOLDS = 5;
const rows = await readLog(process.argv[2], "mars-matrix-reasoning");
const numbered = (ids: string[]): Map<string, number> => new Map([...new Set(ids)].map((id, number) => [id, number]));
const [items, learners] = [numbered(rows.map(({ item }) => item)), numbered(rows.map(({ learner }) => learner))];

/** An id's prefix is its template. */
function bankAfter(heldOut: (item: number) => boolean, families: boolean): LocalBank {
  const bank = new LocalBank("practice", 1000);
  for (const [id, item] of items) bank.specify(item, { family: families ? hash53(id.split("-")[0]) : undefined });
  for (const { learner, item, score, time_ms } of rows)
    if (!heldOut(items.get(item)!))
      bank.respond(learners.get(learner)!, { item: items.get(item)!, score, timeMs: time_ms });
  bank.flush();
  return bank;
}

// The truth is each variant's estimate from the whole log, in a bank that knows of no families.
const { table: truth } = bankAfter(() => false, false);
const cases = Array.from({ length: FOLDS }, (_, fold) => {
  const { table } = bankAfter((item) => item % FOLDS === fold, true);
  // Two banks' zeros differ, as when only one finds a practice gain, so the answered items link their scales.
  const answered = [...items.values()].filter((item) => item % FOLDS !== fold);
  const shift = mean(answered.map((item) => table.difficulty(item) - truth.difficulty(item)));
  return [...items.values()]
    .filter((item) => item % FOLDS === fold)
    .map((item) => ({
      error: table.difficulty(item) - shift - truth.difficulty(item),
      spread: Math.hypot(table.difficultySd(item), truth.difficultySd(item)),
    }));
}).flat();
const variance = sd([...items.values()].map((item) => truth.difficulty(item))) ** 2;
const explained = 1 - mean(cases.map(({ error }) => error * error)) / variance;
const cover = mean(cases.map(({ error, spread }) => Number(Math.abs(error) <= Z_90 * spread)));
console.log(`${cases.length} unseen variants: R² ${explained.toFixed(3)}; 90% intervals cover ${cover.toFixed(3)}`);
