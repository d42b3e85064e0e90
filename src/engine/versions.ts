import { EVIDENCE_WIDTH, evidenceItem, evidenceView } from "../calibration/evidence.ts";
import { isAmendment, recordOf, type Log, type LogChunk, type LogEntry, type LogRecord } from "./log.ts";

/** One outcome that a response has had, by its place in the log. A `void` one is still listed, and a `gone` one is not. */
export interface Version {
  entry: number;
  state?: "void" | "gone";
}

/** A response as it stands. */
export interface StoredResponse {
  /** Where it was first logged. It keeps that place among its learner's responses. */
  origin: number;
  owner: number;
  item: number;
  /** Oldest first. */
  versions: Version[];
  /** The latest version that is not gone, and what the log has there. The record is null if the learner was erased. */
  version: Version;
  record: LogRecord | null;
  /** With the key revision that it was marked under. */
  evidence: Float64Array;
}

/** Which responses a scan wants. */
export interface Wanted {
  items?: { has(item: number): boolean };
  owner?: number;
  ids?: Set<string>;
}

export function standingVersion(versions: Version[]): Version | undefined {
  return versions.findLast(({ state }) => state !== "gone");
}

/** The versions of the responses that have been corrected. Any other response has one, which is where it was logged. */
export abstract class Versions {
  constructor(private readonly log: Log) {}

  /** The versions of those of these responses that have been corrected. */
  abstract of(origins: number[]): Map<number, Version[]>;
  abstract save(origin: number, owner: number, versions: Version[]): void;

  /** The responses that were first logged at these places, but those that are gone. */
  at(origins: number[]): StoredResponse[] {
    const known = this.of(origins);
    return this.read(origins.map((origin) => [origin, known.get(origin) ?? [{ entry: origin }]]));
  }

  /** The wanted responses that were first logged in about `entries` after `after`, and the `last` place that it read. */
  scan(
    after: number,
    entries: number,
    { items, owner, ids }: Wanted = {},
    until = this.log.head,
  ): { responses: StoredResponse[]; last: number } {
    const chunks = after < until ? this.log.read(after, entries, until) : [];
    const found: StoredResponse[] = [];
    for (const chunk of chunks) {
      if (ids && !chunk.mayHold(ids)) continue;
      let records: LogEntry[] | undefined;
      for (let index = 0; index < chunk.owners.length; index++) {
        const origin = chunk.last - chunk.owners.length + index + 1;
        if (origin <= after || (owner !== undefined && chunk.owners[index] !== owner)) continue;
        if (items && !items.has(evidenceItem(chunk.evidence, index * EVIDENCE_WIDTH))) continue;
        const entry = (records ??= chunk.records())[index];
        if (isAmendment(entry) || (ids && !ids.has(recordOf(entry)?.id as string))) continue;
        found.push(responseAt(chunk, index, entry, origin, [{ entry: origin }]));
      }
    }
    const corrected = this.of(found.map(({ origin }) => origin));
    const standing = new Map(this.read([...corrected]).map((response) => [response.origin, response]));
    const responses = this.genuine(found).flatMap((response) =>
      corrected.has(response.origin) ? (standing.get(response.origin) ?? []) : response,
    );
    return { responses, last: chunks.at(-1)?.last ?? Math.max(after, until) };
  }

  /** Responses as they would stand with these versions. */
  read(responses: [origin: number, versions: Version[]][]): StoredResponse[] {
    const byEntry = new Map<number, (typeof responses)[number]>();
    for (const response of responses) {
      const version = standingVersion(response[1]);
      if (version) byEntry.set(version.entry, response);
    }
    const found = Array.from(this.log.each([...byEntry.keys()]), ([place, entry, chunk, index]) =>
      responseAt(chunk, index, entry, ...byEntry.get(place)!),
    );
    return found.sort((one, other) => one.origin - other.origin);
  }

  /** Leaves out the entries that only look like responses. */
  protected genuine(responses: StoredResponse[]): StoredResponse[] {
    return responses;
  }
}

const view = evidenceView();

function responseAt(
  { evidence: rows, owners }: LogChunk,
  index: number,
  entry: LogEntry,
  origin: number,
  versions: Version[],
): StoredResponse {
  const evidence = rows.slice(index * EVIDENCE_WIDTH, (index + 1) * EVIDENCE_WIDTH);
  if (isAmendment(entry)) view.seek(evidence).keyRevision = entry.keyRevision;
  const [item, version] = [evidenceItem(evidence, 0), standingVersion(versions)!];
  return { origin, owner: owners[index], item, versions, version, record: recordOf(entry), evidence };
}
