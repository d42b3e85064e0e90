import type { FileLearner } from "../files/contents.ts";
import { RecordFault, type Reading } from "../files/reading.ts";
import { findColumns, reportColumns } from "./columns.ts";
import { optionalNumber } from "./credit-cell.ts";
import { LEARNER_NAMES } from "./names.ts";
import { namesTotals, readAllRows } from "./rows.ts";
import { idOf, type Table } from "./table.ts";

const MOST_LOGITS = 100;

/** Reads a table of learners' abilities. */
export function readLearners(table: Table, reading: Reading): Promise<FileLearner[]> {
  const columns = findColumns(table, LEARNER_NAMES, reading);
  reportColumns(table, columns, [], reading);
  return readAllRows<FileLearner>(
    table,
    (row, line, into) => {
      const learner = idOf(row[columns.learner], table.exact, "learner");
      if (learner === "") throw new RecordFault("the learner is empty. Fill it in, or remove the row.");
      // An export, which counts responses, has no totals and may have a learner named "mean".
      if (!table.exact && !table.header.includes("responses") && namesTotals(learner))
        return reading.skip("a row of totals or averages", line);
      const mean = optionalNumber(row[columns.ability], "ability") ?? NaN;
      const sd = optionalNumber(row[columns.ability_sd], "ability_sd") ?? NaN;
      if (!(Math.abs(mean) <= MOST_LOGITS && sd > 0 && sd <= MOST_LOGITS))
        throw new RecordFault(
          `a learner needs an ability and an ability_sd above 0, in logits, within ${MOST_LOGITS}.`,
        );
      into.push({ learner, ability: { mean, sd } });
    },
    reading,
  );
}
