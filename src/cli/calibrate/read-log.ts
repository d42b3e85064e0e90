import { efficiency, EfficiencyMoments } from "../../calibration/apme/efficiency.ts";
import type { ItemParameters, ResponseColumns } from "../../calibration/batch/fit.ts";
import { calibrationOf } from "../../records/calibration.ts";
import { InputError } from "../../records/input-error.ts";
import { lengthened } from "../../maths/vectors.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import { detached } from "../../records/text.ts";
import { progress } from "../progress.ts";
import {
  describeSummary,
  readItemFile,
  readResponseFile,
  skipUngraded,
  type FileResponse,
  type ReadOptions,
  type ReadSummary,
} from "../read-file.ts";

export interface LogItem {
  id: string;
  number: number;
  responses: number;
  efficiency: EfficiencyMoments;
}

/** A file's responses as columns, with the ids behind the numbers. */
export interface Log {
  columns: ResponseColumns;
  learners: string[];
  /** By learner, the first cohort that their responses name, and how many learners' responses name another too. */
  cohorts: (string | undefined)[];
  inSeveralCohorts: number;
  items: LogItem[];
  summary: ReadSummary;
}

/** Sees each response that goes into the columns, with its learner's and item's numbers. */
export type Observer = (response: FileResponse, learner: number, item: number, score: number) => void;

export async function readLog(path: string, options: ReadOptions, observe?: Observer): Promise<Log> {
  const { batches, summary } = readResponseFile(path, options);
  const log = new LogBuilder(summary, observe);
  const bar = progress("Reading");
  try {
    for await (const batch of batches) bar.update(log.add(batch));
  } finally {
    bar.stop();
  }
  console.error(describeSummary(summary));
  const built = log.finish();
  if (built.items.length === 0) throw new InputError("has no scored responses to fit.", { file: summary.file });
  return built;
}

class LogBuilder {
  private size = 0;
  private learner = new Int32Array(0);
  private item = new Int32Array(0);
  private score = new Float32Array(0);
  private at: Float64Array | undefined;
  private readonly learners = new Map<string, number>();
  private readonly cohorts: (string | undefined)[] = [];
  private readonly moved = new Set<number>();
  private readonly items = new Map<string, LogItem>();

  constructor(
    private readonly summary: ReadSummary,
    private readonly observe?: Observer,
  ) {}

  /** Returns the number of responses so far. */
  add(batch: FileResponse[]): number {
    if (this.size + batch.length > this.score.length) this.grow(2 * (this.size + batch.length));
    // Logs tend to hold a learner's responses together, which saves most look-ups.
    let learnerId: string | undefined;
    let learner = -1;
    for (let index = 0; index < batch.length; index++) {
      const response = batch[index];
      const score = scoreOf(response);
      if (score === undefined) {
        skipUngraded(this.summary, response.line);
        continue;
      }
      if (response.learner !== learnerId) {
        learnerId = response.learner;
        learner = this.learners.get(learnerId) ?? this.learners.size;
        if (learner === this.learners.size) this.learners.set(detached(learnerId), learner);
      }
      const { cohort } = response;
      if (cohort !== undefined && (this.cohorts[learner] ??= cohort) !== cohort) this.moved.add(learner);
      const item = this.items.get(response.item) ?? this.newItem(detached(response.item));
      item.responses++;
      const time = response.time_ms ?? 0;
      if (time > 0) item.efficiency.add(efficiency(modulatedMarks(response, score), time));
      if (response.at !== undefined)
        (this.at ??= new Float64Array(this.score.length).fill(NaN))[this.size] = Date.parse(response.at);
      this.learner[this.size] = learner;
      this.item[this.size] = item.number;
      this.score[this.size++] = score;
      this.observe?.(response, learner, item.number, score);
    }
    return this.size;
  }

  finish(): Log {
    const { size, summary } = this;
    const columns = {
      learner: this.learner.subarray(0, size),
      item: this.item.subarray(0, size),
      score: this.score.subarray(0, size),
      at: this.at?.subarray(0, size),
      learners: this.learners.size,
      items: this.items.size,
    };
    return {
      columns,
      learners: [...this.learners.keys()],
      cohorts: this.cohorts,
      inSeveralCohorts: this.moved.size,
      items: [...this.items.values()],
      summary,
    };
  }

  private newItem(id: string): LogItem {
    const item = { id, number: this.items.size, responses: 0, efficiency: new EfficiencyMoments() };
    this.items.set(id, item);
    return item;
  }

  private grow(room: number): void {
    this.learner = lengthened(this.learner, room);
    this.item = lengthened(this.item, room);
    this.score = lengthened(this.score, room);
    this.at &&= lengthened(this.at, room).fill(NaN, this.at.length);
  }
}

const UNNAMED = "(no cohort)";

/**
 * The log's cohorts by name, and each learner's number among them. The reference comes first: the one asked for, or else
 * the largest. A log with fewer than two has none.
 */
export function numberCohorts(log: Log, reference?: string): { names: string[]; numbers?: Int32Array } {
  const nameOf = (learner: number): string => log.cohorts[learner] ?? UNNAMED;
  const sizes = new Map<string, number>();
  for (const learner of log.learners.keys()) sizes.set(nameOf(learner), (sizes.get(nameOf(learner)) ?? 0) + 1);
  if (reference !== undefined && !sizes.has(reference))
    throw new InputError(`has no cohort ${JSON.stringify(reference)}, which --reference names.`, {
      file: log.summary.file,
    });
  if (sizes.size < 2) return { names: [] };
  const sorted = [...sizes.keys()].sort();
  const first = reference ?? sorted.reduce((most, name) => (sizes.get(name)! > sizes.get(most)! ? name : most));
  const names = [first, ...sorted.filter((name) => name !== first)];
  const numbers = new Map(names.map((name, number) => [name, number]));
  return { names, numbers: Int32Array.from(log.learners, (_, learner) => numbers.get(nameOf(learner))!) };
}

/** The parameters in an item file, by the number that each item has in the log. */
export async function readAnchors(path: string, logged: LogItem[]): Promise<Map<number, ItemParameters>> {
  const { items, summary } = await readItemFile(path);
  console.error(describeSummary(summary));
  const given = new Map(items.map((item) => [item.id, calibrationOf(item)]));
  const anchors = new Map<number, ItemParameters>();
  for (const { id, number } of logged) {
    const parameters = given.get(id);
    if (parameters) anchors.set(number, { a: parameters.a ?? 1, b: parameters.b, c: parameters.c ?? 0 });
  }
  if (anchors.size === 0)
    throw new InputError("none of its items has both parameters and responses. Check that the ids match.", {
      file: summary.file,
    });
  return anchors;
}
