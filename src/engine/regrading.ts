import { evidenceView } from "../calibration/evidence.ts";
import type { Corrections } from "./corrections.ts";
import type { Log } from "./log.ts";
import type { KeyHistories } from "./marking.ts";
import type { StoredResponse, Versions } from "./versions.ts";

/** Key revisions by item. */
type Revisions = Record<number, number>;

export interface Progress {
  done: Revisions;
  /** Those that format 1 regraded. The fold has had their evidence, so going through them again is for the refit alone. */
  folded?: Revisions;
  /** The pass over the log that is under way. */
  pass?: { revisions: Revisions; after: number; until: number };
}

const STEP_ENTRIES = 4000;

/**
 * After a key is corrected, the fold discards the item's evidence. This goes through the log and appends fresh evidence
 * for each response that counts under the new key. Each step is saved with its place.
 */
export class Regrading {
  constructor(
    private readonly log: Log,
    private readonly versions: Versions,
    private readonly corrections: Corrections,
    readonly progress: Progress = { done: {} },
    private readonly save?: (progress: Progress) => void,
  ) {}

  /** The items that the next step regrades. Empty when there is nothing to do. */
  due(corrected: Map<number, number>): number[] {
    const { pass, done } = this.progress;
    if (pass) return Object.keys(pass.revisions).map(Number);
    return [...corrected].flatMap(([item, revision]) => (revision > (done[item] ?? 0) ? item : []));
  }

  /** Call it in a transaction, with the keys of the items that are `due`. */
  step(keys: KeyHistories): void {
    const { progress } = this;
    const revisions = Object.fromEntries(Array.from(keys, ([item, { keyRevision }]) => [item, keyRevision]));
    const pass = (progress.pass ??= { revisions, after: 0, until: this.log.head });
    // An item whose key has changed again since the pass began is left to the next.
    const items = new Set([...keys.keys()].filter((item) => revisions[item] === pass.revisions[item]));
    const { responses, last } = this.versions.scan(pass.after, STEP_ENTRIES, { items }, pass.until);
    const view = evidenceView();
    const outdated = responses.filter(({ item, evidence }) => view.seek(evidence).keyRevision < revisions[item]);
    const isFresh = ({ item }: StoredResponse): boolean => progress.folded?.[item] !== revisions[item];
    for (const fresh of [true, false])
      this.corrections.regrade(
        outdated.filter((response) => isFresh(response) === fresh),
        keys,
        fresh,
      );
    pass.after = last;
    if (last >= pass.until) {
      Object.assign(progress.done, pass.revisions);
      delete progress.pass;
    }
    this.save?.(progress);
  }
}
