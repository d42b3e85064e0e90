import { expect, test } from "vitest";
import { messageReader } from "../../src/stream/bridge/message-reader.ts";
import { kafkaSettings } from "../../src/stream/settings.ts";
import { itemwise } from "../support/cli.ts";

const BROKERS = { ITEMWISE_KAFKA_BROKERS: "127.0.0.1:9092" };

test("brokers are read as people write them", () => {
  const settings = kafkaSettings({ ITEMWISE_KAFKA_BROKERS: "a:1, b PLAINTEXT://c:3," });
  expect(settings).toEqual({ brokers: ["a:1", "b:9092", "c:3"] });
});

test("a password goes over TLS unless that is switched off", () => {
  const login = { ...BROKERS, ITEMWISE_KAFKA_USERNAME: "ada", ITEMWISE_KAFKA_PASSWORD: "secret" };
  expect(kafkaSettings(login).tls).toBeDefined();
  expect(kafkaSettings({ ...login, ITEMWISE_KAFKA_TLS: "false" }).tls).toBeUndefined();
});

test.each<[string[], Record<string, string>, string]>([
  [[], { ITEMWISE_KAFKA_BROKERS: "" }, "Set ITEMWISE_KAFKA_BROKERS"],
  [[], { ITEMWISE_KAFKA_BROKERS: "127.0.0.1:99999" }, "HOST:PORT"],
  [[], { ITEMWISE_KAFKA_USERNAME: "ada" }, "ITEMWISE_KAFKA_PASSWORD"],
  [["--topic", "answers"], {}, "both --topic and --bank"],
  [["--topic", "answers", "--bank", "b", "--map", "pupil=id"], {}, "--map names pupil"],
  [["--from", "yesterday"], {}, "earliest, latest"],
])("stream %j with %j is refused before it connects", async (args, env, fix) => {
  const { code, stderr } = await itemwise(["stream", ...args], { env: { ...BROKERS, ITEMWISE_API_KEY: "k", ...env } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(fix)]);
});

test("a field map reads outcomes as they are meant, skips an empty one, and refuses an id that has lost digits", () => {
  const read = messageReader({ learner: "who.id", item: "q.0", score: "mark" });
  const event = (id: string, mark: string) => `{"who": {"id": ${id}}, "q": ["NA"], "mark": ${mark}, "time_ms": "long"}`;
  const texts = [
    ["7", "true"],
    ['"007"', '"0,5"'],
    ["7", '"3/4"'],
    ["7", '"-"'],
    ["7", "7"],
    ["12345678901234567890", "1"],
  ];
  const { responses, skipped, rejected } = read(
    0,
    texts.map(([id, mark], n) => ({ key: null, value: Buffer.from(event(id, mark)), offset: `${n}`, timestamp: "1" })),
  );
  expect(responses.map(({ learner, item, score }) => [learner, item, score])).toEqual([
    ["7", "NA", 1],
    ["007", "NA", 0.5],
    ["7", "NA", 0.75],
  ]);
  expect(new Set(responses.map(({ id }) => id)).size).toBe(3);
  expect(skipped).toMatchObject([{ count: 1 }]);
  expect(rejected).toEqual([
    { index: 4, detail: expect.stringContaining("max_marks") },
    { index: 5, detail: expect.stringContaining("as a string") },
  ]);
});
