import type { Log } from "../../engine/log.ts";
import { standingVersion, Versions, type StoredResponse, type Version } from "../../engine/versions.ts";

/** A shard's table of the responses that have been corrected. */
export class SqlVersions extends Versions {
  constructor(
    private readonly sql: SqlStorage,
    log: Log,
  ) {
    super(log);
  }

  save(origin: number, owner: number, versions: Version[]): void {
    const isVoid = Number(standingVersion(versions)?.state === "void");
    const values = [origin, owner, isVoid, JSON.stringify(versions)];
    this.sql.exec("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?)", ...values);
  }

  /** The places in the log of every version of a learner's corrected responses. */
  entriesOf(owner: number): number[] {
    const query = "SELECT value ->> 'entry' FROM versions, json_each(versions.json) WHERE owner = ?";
    return Array.from(this.sql.exec(query, owner).raw<[number]>(), ([entry]) => entry);
  }

  of(origins: number[]): Map<number, Version[]> {
    const query = "SELECT origin, json FROM versions WHERE origin IN (SELECT value FROM json_each(?))";
    const rows = this.sql.exec(query, JSON.stringify(origins)).raw<[number, string]>();
    return new Map(Array.from(rows, ([origin, json]) => [origin, JSON.parse(json) as Version[]]));
  }

  /** Format 1 logged a regraded answer with no record, as it does an erased one, but under a learner who has an id. */
  protected override genuine(responses: StoredResponse[]): StoredResponse[] {
    const owners = new Set(responses.flatMap(({ record, owner }) => (record ? [] : owner)));
    if (owners.size === 0) return responses;
    const query = "SELECT serial FROM learners WHERE serial IN (SELECT value FROM json_each(?)) AND +id IS NOT NULL";
    const named = new Set([...this.sql.exec(query, JSON.stringify([...owners])).raw()].flat());
    return responses.filter(({ record, owner }) => record || !named.has(owner));
  }
}
