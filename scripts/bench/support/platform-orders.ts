/** Cloudflare's limit on a chain of calls. The Worker that takes the request counts as the first. */
export const DEPTH_LIMIT = 16;
/** Says which isolate a request reaches. By default it is the first. */
export const ISOLATE_HEADER = "x-isolate";

export interface Orders {
  /** The round trip from the edge to an object, and from one object to another. */
  tripMs?: number;
  hopMs?: number;
  /** How far the clock is put forward. Timers and alarms take no notice. */
  aheadMs?: number;
  /** Runs the directory's alarm now. */
  ringDirectory?: boolean;
  /** Starts the meter again, after it has been read. */
  reset?: boolean;
}

export interface Meter {
  /** By caller, class and method, such as `edge Shard.next`. */
  calls: Record<string, number>;
  depth: number;
  deepest: string;
  /** How many objects of each class were started. */
  wakes: Record<string, number>;
  locations: Record<string, true>;
  rowsRead: number;
  rowsWritten: number;
  /** The size of each shard when its bank last asked for its status. */
  bytes: Record<string, number>;
}

export function newMeter(): Meter {
  return { calls: {}, depth: 0, deepest: "", wakes: {}, locations: {}, rowsRead: 0, rowsWritten: 0, bytes: {} };
}
