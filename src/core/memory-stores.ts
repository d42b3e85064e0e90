/** What a shard keeps in its tables, in memory. */
import { lengthened } from "../maths/vectors.ts";
import { EVIDENCE_WIDTH } from "../calibration/evidence.ts";
import { type Learner, packLearner } from "../calibration/learner.ts";
import { History } from "../engine/history.ts";
import { Learners } from "../engine/learners.ts";
import { Log, type Entries, type LogChunk, type LogEntry } from "../engine/log.ts";
import { StoredLearner, type Test } from "../engine/stored-learner.ts";
import type { CohortStore } from "../engine/stores.ts";
import { Versions, type Version } from "../engine/versions.ts";
import { LIMITS } from "../records/limits.ts";

export class MemoryResponses extends Log {
  readonly owners: number[] = [];
  readonly records: LogEntry[] = [];
  private evidence = new Float64Array(0);

  append({ evidence, owners, records }: Entries): void {
    const [start, length] = [this.head * EVIDENCE_WIDTH, records.length * EVIDENCE_WIDTH];
    if (start + length > this.evidence.length)
      this.evidence = lengthened(this.evidence, Math.ceil(1.5 * start) + length);
    this.evidence.set(evidence.subarray(0, length), start);
    for (const [index, record] of records.entries()) {
      this.owners.push(owners[index]);
      this.head = this.records.push(record);
    }
  }

  read(after: number, entries = this.head, until = this.head): LogChunk[] {
    const last = Math.min(after + entries, until);
    if (last <= after) return [];
    const owners = Int32Array.from(this.owners.slice(after, last));
    const records = (): LogEntry[] => this.records.slice(after, last);
    return [{ last, evidence: this.evidenceOf(after, last), owners, records, mayHold: () => true }];
  }

  evidenceOf(after: number, last: number): Float64Array {
    return this.evidence.subarray(after * EVIDENCE_WIDTH, last * EVIDENCE_WIDTH);
  }
}

export class MemoryVersions extends Versions {
  readonly byOrigin = new Map<number, Version[]>();

  of(origins: number[]): Map<number, Version[]> {
    const { byOrigin } = this;
    return new Map(origins.filter((origin) => byOrigin.has(origin)).map((origin) => [origin, byOrigin.get(origin)!]));
  }

  save(origin: number, _owner: number, versions: Version[]): void {
    this.byOrigin.set(origin, versions);
  }
}

export class MemoryCohorts implements CohortStore {
  private readonly bySerial = new Map<number, string[]>();

  of(serial: number): string[] {
    return this.bySerial.get(serial) ?? [];
  }

  enrol(serial: number, cohort: string): void {
    const own = this.of(serial);
    if (own.length < LIMITS.cohortsPerLearner && !own.includes(cohort))
      this.bySerial.set(serial, [...own, cohort].sort());
  }

  replace(serial: number, cohorts: string[]): void {
    this.bySerial.delete(serial);
    for (const cohort of cohorts) this.enrol(serial, cohort);
  }
}

export class MemoryLearners extends Learners {
  /** In the order that they came. A learner's serial number is one more than their index. */
  readonly all: StoredLearner[] = [];
  private readonly byId = new Map<string, StoredLearner>();
  private readonly tests = new Map<number, Map<string, Test>>();
  private readonly touched = new Set<StoredLearner>();

  constructor(private readonly onAdded: (beliefs: Learner) => void) {
    super();
  }

  find(id: string): StoredLearner | undefined {
    return this.byId.get(id);
  }

  create(id: string, beliefs: Learner): StoredLearner {
    return this.add(new StoredLearner(this.all.length + 1, id, beliefs, new History(), true));
  }

  add(learner: StoredLearner): StoredLearner {
    this.all.push(learner);
    this.byId.set(learner.id, learner);
    this.onAdded(learner.beliefs);
    return this.touch(learner);
  }

  touch(learner: StoredLearner): StoredLearner {
    this.touched.add(learner);
    return learner;
  }

  /** Leaves the touched learners as they would be read back. Packing rounds their beliefs in place. */
  save(): void {
    for (const { history, beliefs } of this.touched) {
      history.spill();
      packLearner(beliefs);
    }
    this.touched.clear();
  }

  bySerial(serials: Iterable<number>): Map<number, StoredLearner> {
    return new Map(Array.from(serials, (serial) => [serial, this.all[serial - 1]]));
  }

  hadErased(): boolean {
    return false;
  }

  /** In order of name. */
  earlierTests(serial: number): Test[] {
    return this.earlierTestNames(serial).map((name) => this.earlierTest(serial, name)!);
  }

  protected earlierTestNames(serial: number): string[] {
    return [...(this.tests.get(serial)?.keys() ?? [])].sort();
  }

  protected earlierTest(serial: number, name: string): Test | undefined {
    return this.tests.get(serial)?.get(name);
  }

  protected unfinishedTests(serial: number): Test[] {
    return this.earlierTests(serial).filter(({ end }) => !end);
  }

  protected putEarlierTest(serial: number, test: Test): void {
    this.tests.set(serial, (this.tests.get(serial) ?? new Map<string, Test>()).set(test.name, test));
  }

  protected deleteEarlierTest(serial: number, name: string): void {
    this.tests.get(serial)?.delete(name);
  }
}
