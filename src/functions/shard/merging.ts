/**
 * Merging one learner into another, who may be in another shard. The first hands over a part, the second adopts it, and
 * the first then releases it. Adopting drops what is already there, so a merge that was cut short can be run again.
 */
import { EVIDENCE_WIDTH, evidenceView } from "../../calibration/evidence.ts";
import { packLearner, unpackLearner } from "../../calibration/learner.ts";
import { concatenate } from "../../maths/vectors.ts";
import { hash53 } from "../../records/hash.ts";
import { LIMITS } from "../../records/limits.ts";
import { Problem } from "../../api/problem.ts";
import type { Catalogue } from "../../engine/catalogue.ts";
import { identify } from "../../engine/history.ts";
import { NOT_COUNTED, type LogRecord } from "../../engine/log.ts";
import type { KeyHistories } from "../../engine/marking.ts";
import type { StoredLearner, Test } from "../../engine/stored-learner.ts";
import type { Stores } from "./stores.ts";

interface HandedResponse {
  origin: number;
  item: number;
  voided: boolean;
  memory: Float64Array;
  /** Oldest first, each with the import that brought it, so that the import can still be undone. */
  versions: { record: LogRecord; evidence: Float64Array; importId?: string }[];
}

export interface Handover {
  /** Tells this learner's tests and responses from namesakes among the other's. */
  tag: string;
  /** Packed. A learner who is new takes them over. */
  beliefs: ArrayLike<number>;
  tests: Test[];
  cohorts: string[];
  responses: HandedResponse[];
}

const PART_RESPONSES = 500;

export function handOver({ learners, versions, imported, cohorts }: Stores, id: string): Handover | undefined {
  const learner = learners.find(id);
  if (!learner) return undefined;
  const standing = versions.at(learner.history.origins().slice(0, PART_RESPONSES));
  const each = standing.flatMap(({ origin, versions }) =>
    versions.map((one): [number, [typeof one]] => [origin, [one]]),
  );
  const outcomes = Map.groupBy(versions.read(each), ({ origin }) => origin);
  const responses = standing.map(({ origin, item, version }) => ({
    origin,
    item,
    voided: version.state === "void",
    memory: learner.history.memory(item),
    versions: outcomes.get(origin)!.map(({ record, evidence, version }) => ({
      record: record!,
      evidence,
      importId: imported.importOf(version.entry),
    })),
  }));
  const tests = learners.testNames(learner).map((name) => learners.test(learner, name)!);
  return {
    tag: `~${hash53(id).toString(36).slice(0, 6)}`,
    beliefs: packLearner(learner.beliefs),
    tests,
    cohorts: cohorts.of(learner.serial),
    responses,
  };
}

/** Gives how many of the responses were new to the learner. */
export function adopt(stores: Stores, { values }: Catalogue, id: string, from: Handover, keys: KeyHistories): number {
  const { learners, log, versions, corrections, imported } = stores;
  const firstImport = from.responses[0]?.versions[0].importId;
  const beliefs = unpackLearner(Float64Array.from(from.beliefs), values);
  const learner = learners.touch(learners.find(id) ?? imported.during(firstImport, () => learners.create(id, beliefs)));
  if (!(learner.beliefs.lastAt >= beliefs.lastAt) && beliefs.lastAt > 0) learner.beliefs.lastAt = beliefs.lastAt;
  if (learner.history.count + from.responses.length > LIMITS.responsesPerLearner)
    throw new Problem(422, `One learner can have at most ${LIMITS.responsesPerLearner} responses in a bank.`);
  for (const cohort of from.cohorts) stores.cohorts.enrol(learner.serial, cohort);
  const sessions = new Map(from.tests.map((test) => [test.name, adoptTest(stores, learner, test, from.tag)]));

  const adopted = from.responses.flatMap((response) => {
    const { item } = response;
    const { record } = response.versions.at(-1)!;
    const identityAs = (id?: string): ReturnType<typeof identify> =>
      identify({ ...record, id }, item, Date.parse(record.at ?? ""));
    // Two outcomes under one id are two attempts, and so are the answers in two sittings of one test.
    const session = record.session && (sessions.get(record.session) ?? record.session);
    const clash = session !== record.session || learner.history.match(identityAs(record.id)) === "conflict";
    const ownId = clash ? tagged(record.id ?? record.at!, from.tag) : record.id;
    if (learner.history.match(identityAs(ownId)) !== "none") return [];
    return { ...response, fields: { id: ownId, session }, identity: identityAs(ownId) };
  });

  // Each first takes a place that counts for nothing. Its versions follow as amendments, which the fold passes over.
  const first = log.head + 1;
  const evidence = concatenate(adopted.map((response) => response.versions[0].evidence));
  const view = evidenceView();
  for (const [index, { identity, item, memory }] of adopted.entries()) {
    view.seek(evidence, index * EVIDENCE_WIDTH).keyRevision = NOT_COUNTED;
    const { history } = learner;
    history.add(identity, first + index, history.has(item) ? history.memory(item) : memory);
  }
  const records = adopted.map(({ versions, fields }) => ({ ...versions[0].record, ...fields }));
  log.append({ evidence, owners: adopted.map(() => learner.serial), records });
  for (let age = 0; adopted.some((response) => response.versions[age]); age++) {
    const replacements = adopted.flatMap(({ versions: { [age]: version }, fields }, index) =>
      version
        ? { ...version, origin: first + index, owner: learner.serial, record: { ...version.record, ...fields } }
        : [],
    );
    for (const [importId, part] of Map.groupBy(replacements, (replacement) => replacement.importId))
      imported.during(importId, () => corrections.replace(part, keys));
  }
  const origins = adopted.map((_, index) => first + index);
  corrections.withdraw(versions.at(origins), ({ entry }) => entry < first + adopted.length, keys);
  corrections.void(versions.at(origins.filter((_, index) => adopted[index].voided)));
  return adopted.length;
}

/** Takes away what was handed over, and the learner once nothing is left. Says whether anything is. */
export function release(stores: Stores, id: string, { responses }: Handover): boolean {
  const { learners, versions, corrections, erasures } = stores;
  const learner = learners.find(id);
  if (!learner) return false;
  // Its tests have been adopted with their scores, which must stay as they are for the parts that follow.
  const leaving = versions.at(responses.map(({ origin }) => origin));
  corrections.withdraw(leaving.map((response) => ({ ...response, record: null })));
  // A sender's retry under the old id must not count again. An import looks first, and sees the rename for itself.
  for (const { item, versions } of responses) {
    const [{ record, importId }] = versions;
    const { idKey, atKey } = identify(record, item, Date.parse(record.at ?? ""));
    if (importId === undefined) erasures.remember(id, [idKey, atKey].filter(Boolean));
  }
  if (learner.history.count > 0) return true;
  stores.dropLearner(id);
  return false;
}

/** Gives the name under which the learner has the test. */
function adoptTest({ learners }: Stores, learner: StoredLearner, test: Test, tag: string): string {
  const sitting = ({ began, items }: Test): string => String([began, items.map(({ item }) => item)]);
  const namesake = learners.test(learner, test.name);
  const name = namesake && sitting(namesake) !== sitting(test) ? tagged(test.name, tag) : test.name;
  if (learners.test(learner, name)) return name;
  const copy = { ...test, name, items: test.items.map((served) => ({ ...served, entry: undefined })) };
  if (learner.test) learners.saveTest(learner, copy);
  else learners.resumeTest(learner, copy);
  return name;
}

function tagged(id: string, tag: string): string {
  return id.slice(0, LIMITS.idLength - tag.length) + tag;
}
