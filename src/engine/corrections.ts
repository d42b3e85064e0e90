import { evidenceView } from "../calibration/evidence.ts";
import { concatenate } from "../maths/vectors.ts";
import { correctAnswer } from "../selection/session.ts";
import { outcomeKey, VOID } from "./history.ts";
import type { Learners } from "./learners.ts";
import { NOT_COUNTED, type Amendment, type Log, type LogRecord } from "./log.ts";
import { underPresentKey, type KeyHistories } from "./marking.ts";
import type { StoredLearner } from "./stored-learner.ts";
import { standingVersion, type StoredResponse, type Version, type Versions } from "./versions.ts";

export interface Counts {
  /** The log's entries that amend a response, and are none themselves. */
  amendments: number;
  /** The responses that are void or gone. */
  withdrawn: number;
}

/** A new outcome for a stored response. The evidence has the key revision that it was marked under. */
export type Replacement = Pick<StoredResponse, "origin" | "owner" | "record" | "evidence">;

const view = evidenceView();

/**
 * Changes stored responses by appending amendments to the log, and keeps learners' histories and tests in step. Call its
 * methods in a transaction. The bank sees the count of amendments grow, and refits.
 */
export class Corrections {
  constructor(
    private readonly log: Log,
    private readonly learners: Learners,
    private readonly versions: Versions,
    readonly counts: Counts = { amendments: 0, withdrawn: 0 },
    private readonly save?: (counts: Counts) => void,
  ) {}

  /** How many of the log's responses count. */
  get responses(): number {
    return this.log.head - this.counts.amendments - this.counts.withdrawn;
  }

  /** Gives each response a new version. `keys` are needed where one was marked under an earlier key. */
  replace(replacements: Replacement[], keys: KeyHistories = new Map()): void {
    if (replacements.length === 0) return;
    const first = this.log.head + 1;
    this.append(
      replacements.map(({ origin, owner, record, evidence }) => {
        const { keyRevision } = view.seek(evidence);
        return { owner, evidence, amendment: { amends: origin, keyRevision, response: record ?? undefined } };
      }),
    );
    const added = new Map<number, number[]>();
    for (const [index, { origin }] of replacements.entries()) added.set(origin, [...(added.get(origin) ?? []), index]);
    const known = this.versions.of([...added.keys()]);
    const changes = Array.from(added, ([origin, indexes]) => {
      const { owner, evidence } = replacements[indexes[0]];
      const versions = known.get(origin) ?? [{ entry: origin }];
      const next = [...versions, ...indexes.map((index) => ({ entry: first + index }))];
      return { origin, owner, item: view.seek(evidence).item, versions, next };
    });
    const standing = this.settle(changes);
    this.restate(
      standing.filter(({ item }) => keys.has(item)),
      keys,
    );
    this.rescoreTests(standing, keys);
  }

  /** The responses stop counting. They are still listed, and sending one again does not bring it back. */
  void(responses: StoredResponse[]): void {
    this.revise(responses, ({ versions, version }) =>
      versions.map((one) => (one === version ? { ...one, state: "void" } : one)),
    );
  }

  /** Takes versions away, by default all of them. A response goes back to its latest that is left, or is as if never sent. */
  withdraw(responses: StoredResponse[], isGone = (_: Version): boolean => true, keys?: KeyHistories): void {
    this.revise(
      responses,
      ({ versions, version }) => {
        const left = versions.map((one): Version => (isGone(one) ? { ...one, state: "gone" } : one));
        const next = standingVersion(left);
        return left.map((one) => (one === next && version.state === "void" ? { ...one, state: "void" } : one));
      },
      keys,
    );
  }

  /** Marks responses again under their items' present keys. If the evidence is `fresh`, the fold takes it too. */
  regrade(responses: StoredResponse[], keys: KeyHistories, fresh: boolean): void {
    const rows = responses.flatMap((response) => {
      const evidence = underPresentKey(response, keys);
      if (!evidence) return [];
      const amendment = { amends: response.origin, keyRevision: view.seek(evidence).keyRevision };
      return { owner: response.owner, evidence, amendment };
    });
    this.append(rows, fresh);
    this.rescoreTests(responses, keys);
  }

  private revise(
    responses: StoredResponse[],
    revised: (response: StoredResponse) => Version[],
    keys: KeyHistories = new Map(),
  ): void {
    const changes = responses.map((response) => ({ ...response, next: revised(response) }));
    const standing = new Map(this.settle(changes).map((response) => [response.origin, response]));
    const now = responses.map(
      (response): StoredResponse =>
        standing.get(response.origin) ?? { ...response, version: { ...response.version, state: "gone" } },
    );
    this.restate(now, keys);
    this.rescoreTests(now, keys);
  }

  /** Stores responses' next versions, and gives those that are not gone as they now stand. */
  private settle(
    changes: (Pick<StoredResponse, "origin" | "owner" | "item" | "versions"> & { next: Version[] })[],
  ): StoredResponse[] {
    const standing = this.versions.read(changes.map(({ origin, next }) => [origin, next]));
    const records = new Map(standing.map(({ origin, record }) => [origin, record]));
    const learners = this.learners.bySerial(changes.map(({ owner }) => owner));
    const stateOf = (versions: Version[]): Version["state"] => (standingVersion(versions) ?? { state: "gone" }).state;
    for (const { origin, owner, item, versions, next } of changes) {
      const [before, after] = [stateOf(versions), stateOf(next)];
      this.versions.save(origin, owner, next);
      this.counts.withdrawn += Number(after !== undefined) - Number(before !== undefined);
      const learner = learners.get(owner);
      if (!learner) continue;
      const { history } = this.learners.touch(learner);
      history.voided += Number(after === "void") - Number(before === "void");
      if (after === "gone") history.remove(item, origin);
      else history.setOutcome(item, origin, after === "void" ? VOID : outcomeKey(records.get(origin)!));
    }
    this.save?.(this.counts);
    return standing;
  }

  /** Tells the refit how these responses now count. */
  private restate(responses: StoredResponse[], keys: KeyHistories): void {
    this.append(
      responses.map((response) => {
        const counting = underPresentKey(response, keys);
        const keyRevision = counting ? view.seek(counting).keyRevision : NOT_COUNTED;
        const evidence = counting ?? response.evidence;
        return { owner: response.owner, evidence, amendment: { amends: response.origin, keyRevision } };
      }),
    );
  }

  private append(rows: { owner: number; evidence: Float64Array; amendment: Amendment }[], folded = false): void {
    if (rows.length === 0) return;
    const evidence = concatenate(rows.map((row) => row.evidence));
    if (!folded)
      for (const [index, row] of rows.entries())
        view.seek(evidence, index * row.evidence.length).keyRevision = NOT_COUNTED;
    this.log.append({ evidence, owners: rows.map(({ owner }) => owner), records: rows.map((row) => row.amendment) });
    this.counts.amendments += rows.length;
    this.save?.(this.counts);
  }

  private rescoreTests(responses: StoredResponse[], keys: KeyHistories): void {
    const scored = responses.filter(({ record }) => record?.scored);
    const learners = this.learners.bySerial(scored.map(({ owner }) => owner));
    for (const response of scored) {
      const evidence = underPresentKey(response, keys);
      const score = evidence ? view.seek(evidence).score : null;
      this.rescoreTest(learners.get(response.owner)!, response, response.record!, score);
    }
  }

  private rescoreTest(
    learner: StoredLearner,
    { item, version }: StoredResponse,
    record: LogRecord,
    score: number | null,
  ): void {
    const test = this.learners.test(learner, record.session)!;
    const served = test.items.find((one) => one.item === item)!;
    correctAnswer(test, item, score);
    delete served.answer;
    served.entry = record.answer === undefined ? undefined : version.entry;
    this.learners.saveTest(learner, test);
  }
}
