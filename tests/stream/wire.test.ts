import { once } from "node:events";
import { createRequire } from "node:module";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { produceRequest } from "../../src/stream/kafka/produce-request.ts";
import { fresh, recycling, wholeResponses, type Allocate } from "../../src/stream/kafka/responses.ts";

const stockRequest = createRequire(import.meta.url)("kafkajs/src/protocol/requests/produce/v7/request");

test("a produce request has the bytes that kafkajs writes", async () => {
  const now = 1_798_000_000_123;
  vi.setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
  const bytes = fc.oneof(
    fc.constant(null),
    fc.string({ unit: "grapheme", maxLength: 40 }),
    fc.constantFrom(0, 63, 64, 8191, 8192, 1_100_000).map((length) => Buffer.alloc(length, "ab")),
  );
  const few = fc.array(fc.record({ key: bytes, value: bytes }), { minLength: 1, maxLength: 3 });
  const many = fc.constant(Array.from({ length: 200 }, (_, n) => ({ key: `k${n}`, value: null })));
  const partition = fc.record({ partition: fc.nat(1023), firstSequence: fc.nat(), messages: fc.oneof(few, many) });
  const topic = fc.record({
    topic: fc.constantFrom("t", "t".repeat(249)),
    partitions: fc.array(partition, { maxLength: 2 }),
  });
  const request = fc.record({
    transactionalId: fc.constantFrom(undefined, "itemwise.processors.7"),
    acks: fc.constant(-1),
    timeout: fc.nat(),
    producerId: fc.constantFrom<string | number>(-1, "0", "9007199254740993"),
    producerEpoch: fc.nat(32_767),
    topicData: fc.array(topic, { maxLength: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(request, async (each) =>
      produceRequest(each, now).equals((await stockRequest(each).encode()).buffer),
    ),
    { seed: 1, numRuns: 60 },
  );
});

function framed(length: number, fill: number) {
  const frame = Buffer.alloc(4 + length, fill);
  frame.writeUInt32BE(length);
  return frame;
}

/** What a socket makes of these writes: copies of the responses, the memory that they were in, and any error. */
async function received(pieces: Buffer[], allocate: Allocate) {
  const write = async (socket: Socket) => {
    socket.setNoDelay().on("error", () => {});
    for (const piece of pieces) await new Promise((resolve) => socket.write(piece, resolve)).then(() => nextTurn());
    socket.end();
  };
  const server = createServer((socket) => void write(socket)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const [responses, memory]: [Buffer[], unknown[]] = [[], []];
  const keep = (response: Buffer) => {
    responses.push(Buffer.from(response));
    memory.push(response.buffer);
  };
  const onread = wholeResponses(allocate, keep, (error) => socket.destroy(error));
  const socket = connect({ host: "127.0.0.1", port: (server.address() as AddressInfo).port, onread });
  const error = await once(socket, "close").then(() => undefined, String);
  return { responses, memory, error };
}

test("responses come whole, however the network cuts and joins them", async () => {
  const frames = [9, 0, 300, 1].map((length, index) => framed(length, index + 1));
  const stream = Buffer.concat(frames);
  for (const size of [1, 3, 7, stream.length]) {
    const pieces = Array.from({ length: Math.ceil(stream.length / size) }, (_, n) =>
      stream.subarray(n * size, (n + 1) * size),
    );
    expect((await received(pieces, fresh)).responses).toEqual(frames);
  }
});

test("a consumer's large responses share memory, and its small ones do not", async () => {
  const frames = [1_500_000, 100, 1_200_000, 5_000_000].map((length, index) => framed(length, index + 1));
  const { responses, memory } = await received(frames, recycling());
  expect(frames.map((frame, index) => frame.equals(responses[index]))).toEqual([true, true, true, true]);
  expect(memory.map((each) => each === memory[0])).toEqual([true, false, true, false]);
});

test("a web server in a broker's place is named as the cause", async () => {
  const { responses, error } = await received([Buffer.from("HTTP/1.1 400 Bad Request\r\n\r\n")], fresh);
  expect([responses, error]).toEqual([[], expect.stringContaining("not a Kafka broker")]);
});
