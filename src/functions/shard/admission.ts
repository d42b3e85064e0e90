import { newLearner } from "../../calibration/learner.ts";
import { Problem, wrongKey, wrongToken } from "../../api/problem.ts";
import { Throttle } from "../throttle.ts";
import type { Catalogue } from "../../engine/catalogue.ts";
import type { LeasedCatalogue } from "./catalogue.ts";
import type { Erasures } from "./erasures.ts";
import type { LearnerStore } from "./learner-store.ts";
import type { StoredLearner } from "../../engine/stored-learner.ts";

/** How the edge sends a learner's request. What it knew of the bank and the key may be minutes old. */
export interface Routing {
  /** The number of shards that it divided the learners among. */
  shards: number;
  /** The id of the caller's key, or of the key that made the caller's token. */
  key?: string;
  /** Set if the caller holds only a learner token. */
  token?: { learner: string; issued: number };
}

/** Nobody answers faster for long, and a script that did could read the bank's keys off the replies. */
const TOKEN_CALLS = { burst: 60, intervalMs: 1000 };

/** A shard's own check of a caller, which lets the edge skip the directory. */
export class Admission {
  private readonly calls = new Throttle(TOKEN_CALLS.burst, TOKEN_CALLS.intervalMs);

  admit({ key, token }: Routing, { revoked }: LeasedCatalogue, erasures: Erasures): void {
    if (key !== undefined && revoked.includes(key)) throw token ? wrongToken() : wrongKey();
    if (!token) return;
    if (token.issued <= (erasures.erasedAt(token.learner) ?? -1)) throw wrongToken();
    const seconds = this.calls.wait(token.learner);
    if (seconds > 0)
      throw new Problem(429, "This learner's tokens are calling too often. They can call once a second.", seconds);
    this.calls.count(token.learner);
  }
}

/**
 * The learner for a `next` whose id the shard does not hold. One who was erased is stored again only by something that
 * cannot be a replay: a new response, token or test. `replayed` says that the call's own response was an erased one.
 */
export function newcomer(
  id: string,
  { token, session, replayed }: Pick<Routing, "token"> & { session?: string; replayed: boolean },
  learners: LearnerStore,
  { settings, values }: Catalogue,
): StoredLearner | Problem {
  const { erasures } = learners;
  const inTest = settings.mode === "assessment";
  const erased = replayed || (!token && (inTest ? erasures.hadTest(id, session) : erasures.erasedAt(id) !== undefined));
  if (!erased) return learners.create(id, newLearner(values));
  return inTest
    ? new Problem(409, "learner: they have been erased, with this test. To test them again, name a new session.")
    : learners.transient(id, newLearner(values));
}
