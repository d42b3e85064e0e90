import { EVIDENCE_WIDTH, evidenceView } from "../../calibration/evidence.ts";
import { NO_KEY, optionsChosen, type AnswerKey } from "../../records/grading.ts";
import { scoreOf } from "../../records/outcome.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { Lease } from "./lease.ts";
import type { LogRecord } from "./log.ts";
import { rescore } from "./regrading.ts";
import type { Stores } from "./stores.ts";

/** Part of a list, and where the rest starts. */
export interface ShardPage<Entry> {
  entries: Entry[];
  after: number;
  more: boolean;
}

/** Up to `limit` stored responses, in a form that gives the same result when it is sent to a copy of the bank. */
export async function responsesIn(
  { log, learners }: Stores,
  lease: Lease,
  after: number,
  limit: number,
): Promise<ShardPage<LearnerResponse>> {
  const { numbers } = lease.catalogue;
  const row = evidenceView();
  const until = Math.min(after + limit, log.head);
  const entries = log.read(after, limit).flatMap(({ last, owners, evidence, records }) =>
    records().flatMap((record, index) => {
      const sequence = last - owners.length + index + 1;
      const { keyRevision, score } = row.seek(evidence, index * EVIDENCE_WIDTH);
      return record && sequence > after && sequence <= until
        ? { record, owner: owners[index], keyRevision, score }
        : [];
    }),
  );
  const answered = entries
    .filter(({ record }) => record.answer !== undefined)
    .map(({ record }) => numbers.get(record.item)!);
  const keys = await lease.currentKeys([...new Set(answered)]);
  const ids = learners.ids(entries.map(({ owner }) => owner));
  const responses = entries.flatMap(({ record, owner, keyRevision, score }) => {
    const item = numbers.get(record.item)!;
    const regraded = keyRevision < lease.catalogue.listings[item].keyRevision;
    const key = keys.get(item) ?? NO_KEY;
    const standing = regraded ? rescore(record, key) : score;
    return ids.has(owner) ? { learner: ids.get(owner)!, ...asItStands(record, key, standing, regraded) } : [];
  });
  return { entries: responses, after: Math.max(after, until), more: until < log.head };
}

/** An answer takes its option's present letter and its present grade. `score` is null if the response no longer counts. */
function asItStands(
  { chosen, scored: _, ...fields }: LogRecord,
  key: AnswerKey,
  score: number | null,
  regraded: boolean,
): Omit<LearnerResponse, "learner"> {
  if (score === null) return { ...fields, void: true };
  if (fields.answer === undefined) return fields;
  const letters = key.options.filter(({ slot }) => chosen?.includes(slot)).map((option) => option.key);
  const moved =
    letters.length === chosen?.length && String(optionsChosen(key.options, fields.answer)) !== String(chosen);
  const answer = moved ? letters.join(",") : fields.answer;
  const graded = !fields.omitted && (regraded || fields.graded_by_key || scoreOf(fields) === undefined);
  return { ...fields, answer, ...(graded && { score, graded_by_key: true, correct: undefined, marks: undefined }) };
}
