import { createRequire } from "node:module";
import { decompress as unzstd } from "fzstd";
import kafkajs from "kafkajs";
import snappy from "kafkajs-snappy";
import lz4 from "lz4js";
import { produceRequest, type ProduceRequest } from "./produce-request.ts";

/**
 * What this folder uses of kafkajs beyond its published interface, which is why its version is pinned. The tests against a
 * real broker cover each part.
 */
interface RequestQueue {
  pending: unknown[];
  inflight: Map<number, { sentAt: number; requestTimeout: number; timeoutRequest(): void }>;
  requestTimeoutIntervalId: NodeJS.Timeout | null;
  isConnected(): boolean;
  destroy(): void;
  scheduleCheckPendingRequests(this: RequestQueue): void;
  scheduleRequestTimeoutCheck(this: RequestQueue): void;
}

interface Wire {
  chunks: Buffer[];
  bytesBuffered: number;
  processData(this: Wire, bytes: Buffer): void;
}

interface Protocol {
  protocol: (wanted: {
    version: number;
  }) => (request: ProduceRequest & { compression: number }) => { request: { encode(): Promise<object> } };
}

const TIMEOUT_CHECK_MS = 5000;
const load = createRequire(import.meta.url);

/** A fetched partition without its aborted messages and transaction markers. */
export const FetchedBatch = load("kafkajs/src/consumer/batch") as new (
  topic: string,
  offset: string,
  data: unknown,
) => kafkajs.Batch;

// Left alone, every idle connection sets a timer each millisecond, and another ten times a second.
const queue = (load("kafkajs/src/network/requestQueue") as { prototype: RequestQueue }).prototype;
// oxlint-disable-next-line typescript/unbound-method
const checkPending = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) checkPending.call(this);
};
queue.scheduleRequestTimeoutCheck = function () {
  this.destroy();
  this.requestTimeoutIntervalId = setInterval(() => {
    for (const request of this.inflight.values())
      if (Date.now() - request.sentAt > request.requestTimeout) request.timeoutRequest();
    if (!this.isConnected()) this.destroy();
  }, TIMEOUT_CHECK_MS).unref();
};

// It would copy a whole response in order to join it to the empty remainder of the last.
const wire = (load("kafkajs/src/network/connection") as { prototype: Wire }).prototype;
// oxlint-disable-next-line typescript/unbound-method
const processData = wire.processData;
wire.processData = function (bytes) {
  if (this.bytesBuffered === 0) this.chunks = [];
  processData.call(this, bytes);
};

// Messages with only a key and a value, which are all that the stream sends, take the quicker way.
const Encoder = load("kafkajs/src/protocol/encoder") as new () => object;
const produce = load("kafkajs/src/protocol/requests/produce") as Protocol;
const { protocol } = produce;
produce.protocol = (wanted) => (request) => {
  const stock = protocol(wanted)(request);
  const plain = request.topicData.every(({ partitions }) =>
    partitions.every(({ messages }) => messages.every((message) => !("headers" in message || "timestamp" in message))),
  );
  if (!plain || request.compression || wanted.version < 3) return stock;
  stock.request.encode = () => {
    const buf = produceRequest(request, Date.now());
    return Promise.resolve(Object.assign(new Encoder(), { buf, offset: buf.length }));
  };
  return stock;
};

function reader(decompress: (bytes: Uint8Array) => Uint8Array): () => object {
  return () => ({ decompress: (bytes: Buffer) => Buffer.from(decompress(bytes)) });
}

// Only gzip is built in.
const { CompressionCodecs, CompressionTypes } = kafkajs;
CompressionCodecs[CompressionTypes.Snappy] = snappy;
CompressionCodecs[CompressionTypes.LZ4] = reader(lz4.decompress);
CompressionCodecs[CompressionTypes.ZSTD] = reader(unzstd);
