/** A shard's part in voiding responses, undoing an import and removing an item. Call each in a transaction. */
import { evidenceItem, EVIDENCE_WIDTH } from "../../calibration/evidence.ts";
import { outcomeKey } from "../../engine/history.ts";
import type { ImportedBatch } from "./imported.ts";
import { isAmendment } from "../../engine/log.ts";
import type { KeyHistories } from "../../engine/marking.ts";
import { voidCounting } from "../../engine/changes.ts";
import type { Stores } from "./stores.ts";
import type { StoredResponse, Version, Wanted } from "../../engine/versions.ts";

/** What a stretch of the log gave, and where the next starts if there is one. */
export interface Searched<Found> {
  found: Found[];
  next?: number;
}

/** One call reads about this much of the log, so that learners' requests get in between. */
const STEP_ENTRIES = 20_000;

/** Voids the responses that have one of these ids, whoever gave them. It finds each id, and whether it counted until now. */
export function voidByIds(stores: Stores, ids: string[], after: number): Searched<[id: string, counted: boolean]> {
  const { found, next } = search(stores, after, { ids: new Set(ids) });
  voidCounting(stores, found);
  return { found: found.map(({ record, version }) => [record!.id!, !version.state]), next };
}

/** Takes away every response to these items, and finds their places. */
export function withdrawItems(stores: Stores, items: number[], after: number): Searched<number> {
  const { found, next } = search(stores, after, { items: new Set(items) });
  stores.corrections.withdraw(found);
  return { found: found.map(({ origin }) => origin), next };
}

/** Finds those of these items that have a response. */
export function answeredAmong(stores: Stores, items: number[], after: number): Searched<number> {
  const { found, next } = search(stores, after, { items: new Set(items) });
  return { found: [...new Set(found.map(({ item }) => item))], next };
}

/** The items whose keys `undoBatch` needs. */
export function itemsOfBatch({ log }: Stores, { after, last }: ImportedBatch): number[] {
  if (last === after) return [];
  const { evidence } = log.outbox(after, last);
  const rows = evidence.length / EVIDENCE_WIDTH;
  return Array.from({ length: rows }, (_, row) => evidenceItem(evidence, row * EVIDENCE_WIDTH));
}

/** Takes back one batch of an import. A learner whom imports brought, and who is left with nothing, goes too. */
export function undoBatch(stores: Stores, batch: ImportedBatch, keys: KeyHistories): void {
  const { log, versions, corrections, imported, learners } = stores;
  const { after, last, after_learner: afterLearner, last_learner: lastLearner } = batch;
  const entries = last > after ? log.read(after, last - after, last).flatMap((chunk) => chunk.records()) : [];
  const origins = new Set(entries.map((entry, index) => (isAmendment(entry) ? entry.amends : after + index + 1)));
  const responses = versions.at([...origins]);
  const inBatch = ({ entry }: Version): boolean => entry > after && entry <= last;
  const cancelled = new Set(cancelledEdits(stores, responses, inBatch));
  corrections.withdraw(responses, (version) => inBatch(version) || cancelled.has(version), keys);
  imported.markUndone(batch);
  const brought = Array.from({ length: lastLearner - afterLearner }, (_, index) => afterLearner + index + 1);
  for (const learner of learners.bySerial([...brought, ...responses.map(({ owner }) => owner)]).values())
    if (learner.history.count === 0 && !learner.test && imported.broughtByUndone(learner.serial))
      stores.dropLearner(learner.id);
}

/**
 * A correction that came after an import outlives its undoing. But corrections that ended on the import's own outcome, as
 * when a response was voided and brought back, amount to nothing, and go with it.
 */
function cancelledEdits(
  { log, imported }: Stores,
  responses: StoredResponse[],
  inBatch: (version: Version) => boolean,
): Version[] {
  const edited = responses.flatMap(({ versions, version, record }) => {
    const own = versions.findLast((one) => inBatch(one) && one.state !== "gone");
    return own && own !== version && record ? { own, record, since: versions.slice(versions.indexOf(own) + 1) } : [];
  });
  const records = log.recordsAt(edited.map(({ own }) => own.entry));
  return edited.flatMap(({ own, record, since }) => {
    const first = records.get(own.entry)!;
    const same = first.answer === record.answer && (record.graded_by_key || outcomeKey(first) === outcomeKey(record));
    return same ? since.filter(({ entry }) => imported.importOf(entry) === undefined) : [];
  });
}

function search({ versions, log }: Stores, after: number, wanted: Wanted): Searched<StoredResponse> {
  const { responses, last } = versions.scan(after, STEP_ENTRIES, wanted);
  return { found: responses, next: last < log.head ? last : undefined };
}
