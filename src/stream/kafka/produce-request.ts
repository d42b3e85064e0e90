import crc32c from "crc-32/crc32c.js";

type Bytes = Buffer | string | null;

/** What kafkajs has decided to send to one broker. */
export interface ProduceRequest {
  transactionalId?: string;
  acks: number;
  timeout: number;
  producerId: string | number;
  producerEpoch: number;
  topicData: { topic: string; partitions: PartitionData[] }[];
}

interface PartitionData {
  partition: number;
  firstSequence: number;
  messages: { key?: Bytes; value: Bytes }[];
}

/** Room for all that is not a key or a value: in a record, and in the head of a request, topic or batch. */
const [RECORD_BYTES, HEAD_BYTES] = [32, 1024];
const MAGIC = 2;
const TRANSACTIONAL = 0x10;

/**
 * The body of a Produce request, versions 3 to 7, for messages with only a key and a value. It writes the bytes that
 * kafkajs would, but once: the library copies each message seven times, into a new buffer each time.
 */
export function produceRequest(request: ProduceRequest, now: number): Buffer {
  const { transactionalId, acks, timeout, topicData } = request;
  let room = HEAD_BYTES * (1 + topicData.length);
  for (const { messages } of topicData.flatMap(({ partitions }) => partitions))
    room += messages.reduce((sum, { key, value }) => sum + RECORD_BYTES + size(key) + size(value), HEAD_BYTES);
  const out = Buffer.allocUnsafe(room);
  let at = writeName(out, transactionalId, 0);
  at = out.writeInt16BE(acks, at);
  at = out.writeInt32BE(timeout, at);
  at = out.writeInt32BE(topicData.length, at);
  for (const { topic, partitions } of topicData) {
    at = out.writeInt32BE(partitions.length, writeName(out, topic, at));
    for (const data of partitions) {
      const start = out.writeInt32BE(data.partition, at) + 4;
      at = writeBatch(out, request, data, BigInt(now), start);
      out.writeInt32BE(at - start, start - 4);
    }
  }
  return out.subarray(0, at);
}

/** Like Buffer's own, each of these functions gives the offset after what it wrote. */
function writeBatch(out: Buffer, request: ProduceRequest, data: PartitionData, now: bigint, start: number): number {
  const { messages, firstSequence } = data;
  const lengthAt = out.writeBigInt64BE(0n, start);
  const checksumAt = out.writeInt8(MAGIC, out.writeInt32BE(0, lengthAt + 4));
  let at = out.writeInt16BE(request.transactionalId ? TRANSACTIONAL : 0, checksumAt + 4);
  at = out.writeInt32BE(messages.length - 1, at);
  at = out.writeBigInt64BE(now, out.writeBigInt64BE(now, at));
  at = out.writeBigInt64BE(BigInt(request.producerId), at);
  at = out.writeInt16BE(request.producerEpoch, at);
  at = out.writeInt32BE(firstSequence, at);
  at = out.writeInt32BE(messages.length, at);
  for (const [index, { key, value }] of messages.entries()) {
    const [keySize, valueSize] = [size(key), size(value)];
    const fields = varintSize(index) + varintSize(keySize) + varintSize(valueSize);
    // The three zeros are the record's attributes, its time since the batch's, and its count of headers.
    at = writeVarint(out, 3 + fields + Math.max(0, keySize) + Math.max(0, valueSize), at);
    at = writeVarint(out, index, out.writeInt16BE(0, at));
    at = writeBytes(out, key, writeVarint(out, keySize, at));
    at = writeBytes(out, value, writeVarint(out, valueSize, at));
    at = out.writeInt8(0, at);
  }
  out.writeInt32BE(at - lengthAt - 4, lengthAt);
  out.writeInt32BE(crc32c.buf(out.subarray(checksumAt + 4, at)), checksumAt);
  return at;
}

/** -1 stands for null. */
function size(bytes: Bytes | undefined): number {
  return bytes === null || bytes === undefined ? -1 : Buffer.byteLength(bytes);
}

function writeBytes(out: Buffer, bytes: Bytes | undefined, at: number): number {
  return at + (typeof bytes === "string" ? out.write(bytes, at) : (bytes?.copy(out, at) ?? 0));
}

function writeName(out: Buffer, name: string | undefined, at: number): number {
  return writeBytes(out, name, out.writeInt16BE(size(name), at));
}

function zigzag(value: number): number {
  return (value << 1) ^ (value >> 31);
}

function varintSize(value: number): number {
  return Math.ceil((32 - Math.clz32(zigzag(value) | 1)) / 7);
}

function writeVarint(out: Buffer, value: number, at: number): number {
  let rest = zigzag(value);
  for (; rest > 0x7f; rest >>>= 7) out[at++] = rest | 0x80;
  out[at] = rest;
  return at + 1;
}
