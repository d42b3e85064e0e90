/** A bank as plain JSON. This is stored data: a change to it, or to the layouts in it, needs a new version and a migration. */
import * as z from "zod";
import { Problem } from "../api/problem.ts";
import { check } from "../api/validate.ts";
import type { SavedLearning } from "../calibration/bank-model.ts";
import { EVIDENCE_WIDTH } from "../calibration/evidence.ts";
import { STATE_WIDTH } from "../calibration/item-state.ts";
import { ROW_WIDTH } from "../calibration/item-table.ts";
import type { Backlog } from "../calibration/refit/schedule.ts";
import type { Counts } from "../engine/corrections.ts";
import { History } from "../engine/history.ts";
import type { LogEntry } from "../engine/log.ts";
import type { Progress } from "../engine/regrading.ts";
import { StoredLearner, type Test } from "../engine/stored-learner.ts";
import type { Version } from "../engine/versions.ts";
import { fromBase64, toBase64 } from "../records/base64.ts";
import type { Settings } from "../records/settings.ts";
import { efficiencyLayout } from "../selection/policies/efficiency.ts";
import { informationLayout } from "../selection/policies/information.ts";
import { targetLayout } from "../selection/policies/shortlist.ts";
import type { SectionOrder } from "../selection/pool.ts";
import { MemoryHost } from "./memory-host.ts";
import { MemoryItems, type KeptItem } from "./memory-items.ts";

const VERSION = 1;
const LAYOUTS = [targetLayout, informationLayout, efficiencyLayout];

/** A whole bank. It survives `JSON.stringify`. Its other fields are for `restoreBank` alone. */
export interface Snapshot {
  format: "itemwise/core";
  version: number;
  [field: string]: unknown;
}

/** Runs of numbers are in base64, which keeps every bit. */
type Saved = {
  settings: Settings;
  random: number;
  items: KeptItem[];
  topics: string[];
  learners: { id: string; state: string; voided: number; test?: Test; earlier: Test[]; cohorts: string[] }[];
  log: { evidence: string; owners: number[]; records: LogEntry[] };
  versions: [number, Version[]][];
  corrections: Counts;
  regrading: Progress;
  exposure: [number, number][];
  learning: SavedLearning;
  states: string;
  sums: string;
  folded: number;
  provisional: boolean;
  backlog: Backlog;
  imported: boolean;
  /** These two could be worked out again, but not to the last digit, and the bank would go on to serve other items. */
  rows: string;
  order: SectionOrder[];
};

const [text, count, list, fields] = [z.string(), z.number(), z.array(z.unknown()), z.looseObject({})];
const outline = z.object({
  settings: fields,
  random: count,
  items: list,
  topics: list,
  learners: list,
  log: z.object({ evidence: text, owners: list, records: list }),
  versions: list,
  corrections: fields,
  regrading: fields,
  exposure: list,
  learning: fields,
  states: text,
  sums: text,
  folded: count,
  provisional: z.boolean(),
  backlog: fields,
  imported: z.boolean(),
  rows: text,
  order: list,
} satisfies Record<keyof Saved, z.ZodType>);

function pack({ buffer, byteOffset, byteLength }: Float32Array | Float64Array): string {
  return toBase64(new Uint8Array(buffer, byteOffset, byteLength));
}

function doubles(packed: string): Float64Array {
  return new Float64Array(fromBase64(packed).buffer);
}

/** It shares objects with the host, so the caller must copy it. */
export function snapshotOf(host: MemoryHost): Snapshot {
  const { items, learners, log, model, local } = host;
  const saved: Saved = {
    settings: host.settings,
    random: host.randomState,
    items: items.kept,
    topics: items.topics,
    learners: learners.all.map((learner) => ({
      id: learner.id,
      state: pack(learner.encode(true)),
      voided: learner.history.voided,
      test: learner.test,
      earlier: learners.earlierTests(learner.serial),
      cohorts: host.cohorts.of(learner.serial),
    })),
    log: { evidence: pack(log.evidenceOf(0, log.head)), owners: log.owners, records: log.records },
    versions: [...host.versions.byOrigin],
    corrections: host.corrections.counts,
    regrading: host.regrading.progress,
    exposure: [...host.booked],
    learning: model.save(),
    states: pack(model.states.subarray(0, items.size * STATE_WIDTH)),
    sums: pack(local.sums),
    folded: model.folded,
    provisional: model.provisional,
    backlog: local.log.backlog,
    imported: host.imported,
    rows: pack(model.table.rows.subarray(0, items.size * ROW_WIDTH)),
    order: host.catalogue.pool.order(LAYOUTS),
  };
  return { format: "itemwise/core", version: VERSION, ...saved };
}

/** The host keeps parts of the snapshot, so the caller must give a copy. */
export function restore(snapshot: Snapshot): MemoryHost {
  const saved = opened(snapshot);
  const host = new MemoryHost({ ...saved, items: new MemoryItems(saved.items, saved.topics) });
  const { model, local, learners, log } = host;
  const [states, evidence] = [doubles(saved.states), doubles(saved.log.evidence)];
  if (
    states.length !== saved.items.length * STATE_WIDTH ||
    evidence.length !== saved.log.records.length * EVIDENCE_WIDTH
  )
    throw damaged("its numbers do not match its items and responses.");

  model.provisional = saved.provisional;
  host.list(saved.items);
  for (const { item } of saved.items) model.setState(item, states, item * STATE_WIDTH);
  model.folded = saved.folded;
  local.publish();
  local.sums.set(doubles(saved.sums));
  model.table.rows.set(new Float32Array(fromBase64(saved.rows).buffer));
  host.catalogue.pool.arrange(saved.order, LAYOUTS);

  for (const [index, { id, state, voided, test, earlier, cohorts }] of saved.learners.entries()) {
    const learner = learners.add(StoredLearner.decode(index + 1, id, doubles(state), new History(), model.values));
    [learner.history.voided, learner.test] = [voided, test];
    for (const one of earlier) learners.saveTest(learner, one);
    host.cohorts.replace(learner.serial, cohorts);
  }
  learners.save();
  log.append({ ...saved.log, evidence });
  for (const [origin, versions] of saved.versions) host.versions.byOrigin.set(origin, versions);
  host.transcribe(0);
  Object.assign(local.log.backlog, saved.backlog);
  host.imported = saved.imported;
  return host;
}

function opened(snapshot: Snapshot | undefined): Saved {
  if (snapshot?.format !== "itemwise/core") {
    const fix =
      typeof snapshot === "string" ? "Pass it through JSON.parse first." : "Give what bank.snapshot() returned.";
    throw new Problem(422, `This is not a snapshot of a bank. ${fix}`);
  }
  if (snapshot.version !== VERSION)
    throw new Problem(
      422,
      `This snapshot has version ${snapshot.version}, and this Itemwise reads version ${VERSION}. Upgrade Itemwise.`,
    );
  const { fault } = check(outline, snapshot);
  if (fault !== undefined) throw damaged(fault);
  return snapshot as unknown as Saved;
}

function damaged(fault: string): Problem {
  return new Problem(422, `This snapshot is damaged: ${fault}`);
}
