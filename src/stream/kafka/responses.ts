import type { OnReadOpts } from "node:net";

const LENGTH_BYTES = 4;
/** No broker sends this much. The first four bytes of TLS, or of a protocol in text, read as more. */
const MOST_BYTES = 2 ** 28;
const TLS_ALERT = 0x1503;
/** Of a consumer's responses, only those to a fetch are this large. */
const FETCH_BYTES = 2 ** 20;

/** Gives a buffer of this size to read a response into. */
export type Allocate = (bytes: number) => Buffer;

export const fresh: Allocate = (bytes) => Buffer.allocUnsafe(bytes);

/**
 * For one socket of a consumer, which fetches again only when it has handled the last response. Each large response
 * overwrites the one before: new memory would cost more, in page faults and garbage collection, than reading it does.
 */
export function recycling(): Allocate {
  let kept: Buffer = Buffer.alloc(0);
  return (bytes) => {
    if (bytes < FETCH_BYTES) return fresh(bytes);
    if (kept.length < bytes) kept = fresh(2 ** Math.ceil(Math.log2(bytes)));
    return kept.subarray(0, bytes);
  };
}

/** Has a socket read each response straight into one buffer, where kafkajs would gather 64 KiB pieces and join them. */
export function wholeResponses(
  allocate: Allocate,
  deliver: (response: Buffer) => void,
  fail: (error: Error) => void,
): OnReadOpts {
  const length: Buffer = Buffer.alloc(LENGTH_BYTES);
  let [response, filled] = [length, 0];
  return {
    buffer: () => response.subarray(filled),
    callback(bytes) {
      filled += bytes;
      if (response === length && filled === LENGTH_BYTES) {
        if (length.readUInt32BE() > MOST_BYTES) {
          const tls = length.readUInt16BE() === TLS_ALERT;
          fail(new Error(tls ? "That port expects TLS" : "What answers there is not a Kafka broker"));
          return false;
        }
        response = allocate(LENGTH_BYTES + length.readUInt32BE());
        response.set(length);
      }
      if (filled === response.length) {
        deliver(response);
        [response, filled] = [length, 0];
      }
      return true;
    },
  };
}
