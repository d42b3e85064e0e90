import type { StoredResponse } from "../../engine/versions.ts";
import { responseView } from "../../engine/views.ts";
import { NO_KEY } from "../../records/grading.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { Lease } from "./lease.ts";
import type { Stores } from "./stores.ts";

/** Part of a list, and where the rest starts. */
export interface ShardPage<Entry> {
  entries: Entry[];
  after: number;
  more: boolean;
}

export interface ResponseFilter {
  learner?: string;
  item?: string;
}

/** A page for one item reads at most this much of the log. */
const [SEARCH_STEP, MOST_SEARCHED] = [10_000, 200_000];

/** Up to `limit` stored responses, in a form that gives the same result when it is sent to a copy of the bank. */
export async function responsesIn(
  stores: Stores,
  lease: Lease,
  after: number,
  limit: number,
  { learner, item: id }: ResponseFilter,
): Promise<ShardPage<LearnerResponse>> {
  const item = id === undefined ? undefined : (lease.catalogue.numbers.get(id) ?? -1);
  const page =
    learner === undefined ? pageOfLog(stores, after, limit, item) : pageOfLearner(stores, after, limit, learner, item);
  const found = page.entries.filter(({ record }) => record);
  const answered = found.filter(({ record }) => record!.answer !== undefined).map(({ item }) => item);
  const keys = await lease.currentKeys([...new Set(answered)]);
  const histories = await lease.keyHistories(found.map(({ item }) => item));
  const ids = stores.learners.ids(found.map(({ owner }) => owner));
  const entries = found.flatMap((response) => {
    const learner = ids.get(response.owner);
    return learner === undefined ? [] : responseView(learner, response, keys.get(response.item) ?? NO_KEY, histories);
  });
  return { ...page, entries };
}

function pageOfLog({ log, versions }: Stores, after: number, limit: number, item?: number): ShardPage<StoredResponse> {
  const wanted = item === undefined ? {} : { items: new Set([item]) };
  const entries: StoredResponse[] = [];
  let last = item === -1 ? log.head : after;
  while (entries.length < limit && last < Math.min(log.head, after + MOST_SEARCHED)) {
    const step = versions.scan(last, item === undefined ? limit - entries.length : SEARCH_STEP, wanted);
    const room = limit - entries.length;
    entries.push(...step.responses.slice(0, room));
    last = step.responses.length > room ? entries.at(-1)!.origin : step.last;
  }
  return { entries, after: last, more: last < log.head };
}

function pageOfLearner(
  { learners, versions }: Stores,
  after: number,
  limit: number,
  id: string,
  item?: number,
): ShardPage<StoredResponse> {
  const origins = (learners.find(id)?.history.origins(item) ?? []).filter((origin) => origin > after);
  const page = origins.slice(0, limit);
  return { entries: versions.at(page), after: page.at(-1) ?? after, more: origins.length > limit };
}
