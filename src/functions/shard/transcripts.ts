import { EVIDENCE_WIDTH, evidenceView } from "../../calibration/evidence.ts";
import { ENTRY_WIDTH, entryView, transcribe, type Transcript } from "../../calibration/refit/transcript.ts";
import { concatenate } from "../../maths/vectors.ts";
import type { LearnerStore } from "./learner-store.ts";
import { circumstancesOf, type Log } from "../../engine/log.ts";

type About = Omit<Transcript, "entries">;
type Part = { serial: number; about: string | null; entries: ArrayBuffer };

const ENTRY_BYTES = 8 * ENTRY_WIDTH;

/**
 * The log again, sorted by learner, so that a refit can read one learner at a time whatever the log's size. It is derived:
 * it is brought up to date when a refit begins, and is in no backup. Each stretch of the log adds one part to a learner.
 */
export class Transcripts {
  /** The log's entries up to this one are in. */
  through: number;
  private newestItem: number;

  constructor(
    private readonly sql: SqlStorage,
    private readonly log: Log,
    private readonly learners: LearnerStore,
  ) {
    const [[through, newestItem] = [0, 0]] = sql.exec("SELECT * FROM derived_transcribed").raw<[number, number]>();
    [this.through, this.newestItem] = [through, newestItem];
  }

  /** Takes in about so many more of the log's entries, and none beyond `until`. Call it in a transaction. */
  extend(entries: number, until: number): void {
    const chunks = this.through < until ? this.log.read(this.through, entries, until) : [];
    if (chunks.length === 0) return;
    const counts = new Map<number, number>();
    for (const { owners } of chunks) for (const owner of owners) counts.set(owner, (counts.get(owner) ?? 0) + 1);
    const parts = new Map<number, Transcript & { end: number }>();
    for (const [owner, count] of counts) parts.set(owner, { entries: new Float64Array(count * ENTRY_WIDTH), end: 0 });

    const [evidence, entry] = [evidenceView(), entryView()];
    const first = this.through + 1;
    for (const chunk of chunks) {
      for (const [index, logged] of chunk.records().entries()) {
        const { at, aid, amends, cohort, keyRevision } = circumstancesOf(logged);
        const part = parts.get(chunk.owners[index])!;
        transcribe(evidence.seek(chunk.evidence, index * EVIDENCE_WIDTH), entry.seek(part.entries, part.end));
        entry.at = at;
        entry.aid = aid;
        entry.sequence = ++this.through;
        entry.newestItem = this.newestItem;
        entry.amends = amends;
        entry.keyRevision = keyRevision ?? entry.keyRevision;
        this.newestItem = Math.max(this.newestItem, entry.item);
        part.cohort = cohort ?? part.cohort;
        part.end += ENTRY_WIDTH;
      }
    }
    const starts = this.learners.starts(parts.keys());
    for (const [serial, { entries, cohort }] of parts) {
      const start = starts.get(serial);
      const about = start || cohort !== undefined ? JSON.stringify({ cohort, start } satisfies About) : null;
      this.sql.exec("INSERT INTO derived_transcripts VALUES (?, ?, ?, ?)", serial, first, about, entries);
    }
    this.sql.exec("DELETE FROM derived_transcribed");
    this.sql.exec("INSERT INTO derived_transcribed VALUES (?, ?)", this.through, this.newestItem);
  }

  /**
   * The next learners after a serial number, whole, with about so many entries in all, and the `last` of their numbers:
   * Infinity if no more follow. Parts after `until` are left out.
   */
  read(after: number, entries: number, until: number): { learners: Map<number, Transcript>; last: number } {
    const found = new Map<number, { about: About; parts: Float64Array[] }>();
    let [left, last] = [entries, after];
    // A cursor that is left unfinished would keep every table from being dropped, so each query is read to its end.
    while (left > 0) {
      const query = `SELECT serial, about, entries FROM derived_transcripts WHERE serial > ?1 AND part <= ?2 AND serial <=
        (SELECT max(serial) FROM (SELECT serial FROM derived_transcripts WHERE serial > ?1 AND part <= ?2 LIMIT ?3))`;
      const parts = this.sql.exec<Part>(query, last, until, Math.min(2 * found.size + 2, 64)).toArray();
      if (parts.length === 0) break;
      for (const { serial, about, entries } of parts) {
        const learner = found.get(serial) ?? found.set(serial, { about: {}, parts: [] }).get(serial)!;
        if (about !== null) Object.assign(learner.about, JSON.parse(about));
        learner.parts.push(new Float64Array(entries));
        [left, last] = [left - entries.byteLength / ENTRY_BYTES, serial];
      }
    }
    const whole = (parts: Float64Array[]): Float64Array => (parts.length === 1 ? parts[0] : concatenate(parts));
    const learners = new Map(
      Array.from(found, ([serial, { about, parts }]) => [serial, { ...about, entries: whole(parts) }]),
    );
    return { learners, last: left > 0 ? Infinity : last };
  }

  /** How many learners have each number of entries. */
  lengths(): [entries: number, learners: number][] {
    const query = `SELECT entries, count(*) FROM
      (SELECT sum(length(entries)) / ${ENTRY_BYTES} AS entries FROM derived_transcripts GROUP BY serial) GROUP BY entries`;
    return [...this.sql.exec(query).raw<[number, number]>()];
  }

  /** Leaves of an erased learner what the log does: scores and durations, with no dates or cohort. */
  anonymise(serial: number): void {
    const query = "SELECT part, entries FROM derived_transcripts WHERE serial = ?";
    const entry = entryView();
    for (const { part, entries: bytes } of this.sql.exec<Part & { part: number }>(query, serial).toArray()) {
      const entries = new Float64Array(bytes);
      for (let offset = 0; offset < entries.length; offset += ENTRY_WIDTH) entry.seek(entries, offset).at = 0;
      const update = "UPDATE derived_transcripts SET about = NULL, entries = ? WHERE serial = ? AND part = ?";
      this.sql.exec(update, entries, serial, part);
    }
  }
}
