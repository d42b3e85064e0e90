import { EVIDENCE_WIDTH, evidenceItem } from "../calibration/evidence.ts";
import { logRangeSchema, type LogRange } from "../api/stream.ts";
import { hash53 } from "../records/hash.ts";
import { LIMITS } from "../records/limits.ts";
import { packFrame, unpackFrame, type Frame } from "../api/frame.ts";
import { laneOf, LANES } from "../api/lanes.ts";
import type { Incoming } from "./kafka/consume.ts";
import type { Outgoing } from "./kafka/produce.ts";

/** A row of evidence, and then its sequence number. */
export const NUMBERED_WIDTH = EVIDENCE_WIDTH + 1;
/** Keeps a message to half of a broker's default limit of 1 MiB. */
export const MOST_ROWS = Math.floor(2 ** 19 / Float64Array.BYTES_PER_ELEMENT / NUMBERED_WIDTH);
const KEY = /^([\w-]{1,64})\/(\d)$/;

/** All of one lane's evidence that a shard numbered from `after + 1` to `last`. There may be none. */
export interface EvidenceMessage extends Frame<LogRange> {
  uid: string;
  lane: number;
}

/** A bank's lanes go to consecutive partitions, so that they spread evenly. */
export function partitionOf(uid: string, lane: number, partitions: number): number {
  return (hash53(uid) + lane) % partitions;
}

/**
 * Deals a range of a shard's log into messages. Every lane gets one, even an empty one, so that a lane's ranges
 * join end to end and a lost message shows as a gap.
 */
export function evidenceMessages(
  to: { topic: string; partitions: number; uid: string },
  { epoch, shard, after, last }: LogRange,
  evidence: Float64Array,
): Outgoing[] {
  const rows = evidence.length / EVIDENCE_WIDTH;
  const first = last - rows + 1;
  const dealt = Array.from({ length: LANES }, (): number[] => []);
  for (let row = Math.max(0, after + 1 - first); row < rows; row++)
    dealt[laneOf(evidenceItem(evidence, row * EVIDENCE_WIDTH))].push(row);

  const messages: Outgoing[] = [];
  for (const [lane, own] of dealt.entries()) {
    const address = { topic: to.topic, key: `${to.uid}/${lane}`, partition: partitionOf(to.uid, lane, to.partitions) };
    for (let start = 0; start === 0 || start < own.length; start += MOST_ROWS) {
      const end = Math.min(start + MOST_ROWS, own.length);
      const numbers = new Float64Array((end - start) * NUMBERED_WIDTH);
      for (let index = start, at = 0; index < end; index++) {
        for (let column = 0; column < EVIDENCE_WIDTH; column++)
          numbers[at++] = evidence[own[index] * EVIDENCE_WIDTH + column];
        numbers[at++] = first + own[index];
      }
      const header: LogRange = {
        epoch,
        shard,
        after: start === 0 ? after : first + own[start - 1],
        last: end === own.length ? last : first + own[end - 1],
      };
      messages.push({ ...address, value: packFrame(header, numbers) });
    }
  }
  return messages;
}

/** Makes a function that reads a message, or gives undefined if it is not evidence. Each call reuses the last one's numbers. */
export function evidenceReader(): (message: Incoming) => EvidenceMessage | undefined {
  const scratch = new Float64Array(MOST_ROWS * NUMBERED_WIDTH);
  return ({ key, value }) => {
    const [, uid, digit] = KEY.exec(key?.toString() ?? "") ?? [];
    const lane = Number(digit);
    const frame = value && unpackFrame(value, scratch);
    const header = logRangeSchema.safeParse(frame?.header).data;
    if (!frame || !header || !(lane < LANES) || frame.numbers.length % NUMBERED_WIDTH !== 0) return undefined;
    const { numbers } = frame;
    for (let offset = 0; offset < numbers.length; offset += NUMBERED_WIDTH) {
      const item = evidenceItem(numbers, offset);
      if (item < 0 || item >= LIMITS.itemsPerBank || laneOf(item) !== lane) return undefined;
    }
    return { uid, lane, header, numbers };
  };
}
