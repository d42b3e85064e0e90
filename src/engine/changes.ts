/** What can be done to a host's learners besides taking their responses. Call each in a transaction. */
import type { LearnerStart } from "../api/learners.ts";
import type { VoidVerdict } from "../api/reading.ts";
import type { ResponseName } from "../api/responses.ts";
import { newLearner } from "../calibration/learner.ts";
import type { Catalogue } from "./catalogue.ts";
import { keysOf } from "./history.ts";
import type { StoredLearner } from "./stored-learner.ts";
import type { LearnerStores } from "./stores.ts";
import type { StoredResponse } from "./versions.ts";

/** Gives new learners a starting belief, and says how many were new. */
export function startLearners({ learners }: LearnerStores, { values }: Catalogue, starts: LearnerStart[]): number {
  let created = 0;
  for (const { learner, ability } of starts) {
    if (learners.find(learner)) continue;
    learners.create(learner, newLearner(values, ability));
    created++;
  }
  return created;
}

/** A class can be listed before anyone has answered, so a learner who is new is stored. */
export function setCohorts(
  { learners, cohorts }: LearnerStores,
  { values }: Catalogue,
  id: string,
  names: string[],
): StoredLearner {
  const learner = learners.find(id) ?? learners.create(id, newLearner(values));
  cohorts.replace(learner.serial, names);
  return learner;
}

export function voidNamed(stores: LearnerStores, { numbers }: Catalogue, names: ResponseName[]): VoidVerdict[] {
  const origins = names.map(({ learner, item: itemId, id, at }) => {
    const item = numbers.get(itemId);
    if (item === undefined) return undefined;
    return stores.learners.find(learner)?.history.originOf(keysOf(id, at === undefined ? NaN : Date.parse(at), item));
  });
  const named = stores.versions.at([...new Set(origins)].filter((origin) => origin !== undefined));
  const voided = new Set(voidCounting(stores, named).map(({ origin }) => origin));
  return origins.map((origin) => (origin === undefined ? "unknown" : voided.delete(origin) ? "voided" : "duplicate"));
}

/** Voids those of these responses that still count, and gives them. */
export function voidCounting({ corrections }: LearnerStores, responses: StoredResponse[]): StoredResponse[] {
  const counting = responses.filter(({ version }) => !version.state);
  corrections.void(counting);
  return counting;
}
