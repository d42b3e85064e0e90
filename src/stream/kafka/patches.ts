import { createRequire } from "node:module";
import { decompress as unzstd } from "fzstd";
import kafkajs from "kafkajs";
import snappy from "kafkajs-snappy";
import lz4 from "lz4js";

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

function reader(decompress: (bytes: Uint8Array) => Uint8Array): () => object {
  return () => ({ decompress: (bytes: Buffer) => Buffer.from(decompress(bytes)) });
}

// Only gzip is built in.
const { CompressionCodecs, CompressionTypes } = kafkajs;
CompressionCodecs[CompressionTypes.Snappy] = snappy;
CompressionCodecs[CompressionTypes.LZ4] = reader(lz4.decompress);
CompressionCodecs[CompressionTypes.ZSTD] = reader(unzstd);
