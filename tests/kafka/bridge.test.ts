import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { hash53 } from "../../src/records/hash.ts";
import { openSender } from "../../src/stream/kafka/produce.ts";
import { all, settled, type Server } from "../support/server.ts";
import { PATIENCE, useKafka } from "./rig.ts";

const rig = useKafka();

async function topicOf(values: unknown[], configEntries: { name: string; value: string }[] = []) {
  const topic = `${rig.prefix}-answers`;
  await rig.admin((admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions: 1, configEntries }], waitForLeaders: false }),
  );
  await add(topic, values);
  return topic;
}

function add(topic: string, values: unknown[]) {
  const messages = values.map((value) => ({
    topic,
    key: "k",
    value: typeof value === "string" ? value : JSON.stringify(value),
  }));
  return rig.connected(async (connection) => {
    const send = await openSender(connection);
    await expect.poll(() => send(messages).then(() => true), PATIENCE).toBe(true);
  });
}

const answers = (count: number, name = "u") =>
  Array.from({ length: count }, (_, n) => ({ learner: `${name}${n}`, item: `i${n % 10}`, score: n % 2 }));

async function holds(server: Server, count: number) {
  const bank = server.client().bank("maths");
  await expect.poll(async () => (await bank.status()).responses, PATIENCE).toBe(count);
  return bank;
}

function bridge(server: Server, topic: string, ...args: string[]) {
  return rig.stream(server, ["--topic", topic, "--bank", "maths", ...args]);
}

test("reads gzip, snappy, lz4 and zstd as the broker writes them", async () => {
  const topic = await topicOf([]);
  for (const codec of ["gzip", "snappy", "lz4", "zstd"]) {
    const configEntries = [{ name: "compression.type", value: codec }];
    await rig.admin(async (admin) => {
      await admin.alterConfigs({ validateOnly: false, resources: [{ type: 2, name: topic, configEntries }] });
      const resources = [{ type: 2, name: topic, configNames: ["compression.type"] }];
      const inForce = async () =>
        (await admin.describeConfigs({ includeSynonyms: false, resources })).resources[0].configEntries[0].configValue;
      await expect.poll(inForce).toBe(codec);
    });
    await add(topic, answers(2500, codec));
  }
  expect(rig.codecsOnDisk(topic)).toEqual([1, 2, 3, 4]);
  const server = await rig.server();
  bridge(server, topic);
  const bank = await holds(server, 10_000);
  await settled(bank);
  expect((await all(bank.items())).map((item) => item.responses)).toEqual(Array(10).fill(1000));
});

test("a compressed backlog is taken and acknowledged a little at a time", async () => {
  const count = 30_000;
  const events = answers(count).map((answer, n) => ({
    ...answer,
    id: hash53(String(n)),
    note: "repeated ".repeat(40),
  }));
  const topic = await topicOf(events, [{ name: "compression.type", value: "gzip" }]);
  const server = await rig.server(false);
  const stream = bridge(server, topic, "--bridge-only");
  const stored = new Set<number>();
  await rig.admin(async (admin) => {
    const group = { groupId: `${rig.prefix}.bridge.${topic}.maths`, topics: [topic] };
    const offset = async () => stored.add(Number((await admin.fetchOffsets(group))[0].partitions[0].offset)).has(count);
    await expect.poll(offset, { ...PATIENCE, interval: 20 }).toBe(true);
  });
  expect([...stored].some((offset) => offset > 0 && offset < count)).toBe(true);
  await holds(server, count);
  expect(await stream.metric("assignments")).toBe(1);
});

test("takes responses and xAPI; a bad message leaves its offset and cause, never its text, and the partition moves on", async () => {
  const statement = {
    actor: { mbox: "mailto:ada@example.org" },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "https://example.org/q1", definition: { name: { en: "2 + 2?" } } },
    result: { success: true, duration: "PT1M3.5S" },
    timestamp: "2027-01-02T10:00:00Z",
  };
  const topic = await topicOf([
    { id: "1", learner: "ada", item: "a", score: 1 },
    "ada@example.org is not JSON",
    statement,
    { ...statement, timestamp: 'ada, but "later"' },
    { ...statement, verb: { id: "http://adlnet.gov/expapi/verbs/launched" } },
    { id: "1", learner: "ada", item: "a", score: 0 },
    { learner: "ada", item: "a", score: "ada" },
    answers(2),
  ]);
  const server = await rig.server(false);
  const stream = bridge(server, topic, "--bridge-only");
  const bank = await holds(server, 4);
  expect(await bank.item("https://example.org/q1")).toMatchObject({ stem: "2 + 2?", submitted: true });
  await expect.poll(() => stream.metric("dead_letters"), PATIENCE).toBe(4);
  const letters = (await rig.messages(`${rig.prefix}.dead-letters`)).map(({ value }) => String(value));
  expect(letters.join()).not.toMatch(/\bada\b/);
  expect(letters.map((letter) => JSON.parse(letter)).sort((a, b) => a.offset - b.offset)).toEqual([
    { topic, partition: 0, offset: 1, cause: expect.stringContaining("not JSON") },
    { topic, partition: 0, offset: 3, cause: expect.stringContaining("timestamp") },
    { topic, partition: 0, offset: 5, cause: expect.stringContaining("conflict") },
    { topic, partition: 0, offset: 6, cause: expect.stringContaining("score") },
  ]);
  expect(await stream.metric('bridged_total{outcome="skipped"')).toBe(1);
});

test("reads a user's own JSON through a field map, from the latest offset even across a restart", async () => {
  const event = (user: number) => ({ user: { id: user }, q: "007", ok: "yes", ts: 1_798_884_000_000, took: "8 s" });
  const topic = await topicOf([event(1)]);
  const server = await rig.server(false);
  const args = ["--bridge-only", "--from", "latest", "--map", "learner=user.id,item=q,correct=ok,at=ts,time_ms=took"];
  const first = bridge(server, topic, ...args);
  await first.says(`Reading ${topic}`);
  expect(await first.stop()).toBe(0);
  await add(topic, [event(2)]);
  bridge(server, topic, ...args);
  expect(await all((await holds(server, 1)).responses())).toEqual([
    { learner: "2", item: "007", correct: true, at: "2027-01-02T10:00:00.000Z", time_ms: 8000 },
  ]);
});

test("starts from a time, and waits for a topic that is not there yet", async () => {
  const server = await rig.server(false);
  const stream = bridge(server, "absent", "--bridge-only");
  const topic = await topicOf(answers(5));
  await sleep(5);
  const time = new Date().toISOString();
  await add(topic, answers(3, "later"));
  bridge(server, topic, "--bridge-only", "--from", time);
  const learners = (await all((await holds(server, 3)).responses())).map(({ learner }) => learner);
  expect(learners.sort()).toEqual(["later0", "later1", "later2"]);
  await stream.says("no such topic");
  expect(await stream.stop()).toBe(0);
  expect(await rig.admin((admin) => admin.listTopics())).not.toContain("absent");
});

test("a handler that outlasts the session timeout keeps its partition, and a killed one counts nothing twice", async () => {
  const topic = await topicOf(answers(10));
  const server = await rig.server(false);
  const stream = bridge(server, topic, "--bridge-only");
  const control = bridge(server, topic, "--bridge-only", "--prefix", "control");
  await Promise.all([holds(server, 10), control.says(`Reading ${topic}`)]);
  await server.stop("SIGKILL");
  await add(topic, answers(6000, "v"));
  await stream.says("did not answer");
  // Once the broker has dropped a member that was killed now, a whole session timeout has passed.
  await control.stop("SIGKILL");
  const controlGroup = () => rig.admin((admin) => admin.describeGroups([`control.bridge.${topic}.maths`]));
  await expect.poll(controlGroup, PATIENCE).toMatchObject({ groups: [{ state: "Empty" }] });
  expect(await stream.metric("lag")).toBeGreaterThan(0);
  const group = await rig.admin((admin) => admin.describeGroups([`${rig.prefix}.bridge.${topic}.maths`]));
  expect(group.groups[0]).toMatchObject({ state: "Stable", members: [{ clientId: "itemwise" }] });
  await server.start();
  await holds(server, 6010);
  expect([await stream.metric("assignments"), await stream.metric("restarts")]).toEqual([1, 0]);
  await stream.stop("SIGKILL");

  // Under another prefix, the whole topic is read again. Its messages have no ids or times of their own.
  const again = bridge(server, topic, "--bridge-only", "--prefix", "again", "--from", "5");
  await expect.poll(() => again.metric('bridged_total{outcome="duplicate"'), PATIENCE).toBe(6005);
  await holds(server, 6010);
});

test("learners who take turns keep their own order, and a refusal names its own message", async () => {
  const values = Array.from({ length: 30 }, (_, n) => ({ id: `e${n}`, learner: `u${n % 3}`, item: "q", score: n % 2 }));
  const topic = await topicOf([...values.slice(0, 10), { ...values[0], score: 1 }, ...values.slice(10)]);
  const server = await rig.server(false);
  bridge(server, topic, "--bridge-only");
  const stored = await all((await holds(server, 30)).responses());
  for (const learner of ["u0", "u1", "u2"])
    expect(stored.filter((one) => one.learner === learner)).toMatchObject(
      values.filter((one) => one.learner === learner),
    );
  await expect
    .poll(async () => [...(await rig.latest(`${rig.prefix}.dead-letters`)).keys()], PATIENCE)
    .toEqual([`${topic}/0/10`]);
});

test("xAPI accounts with one name on two platforms are two learners", async () => {
  const statements = ["https://one.example", "https://two.example"].map((homePage) => ({
    actor: { account: { name: "17", homePage } },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "https://example.org/q1" },
    result: { success: true },
  }));
  const server = await rig.server(false);
  bridge(server, await topicOf(statements), "--bridge-only");
  const learners = await all((await holds(server, 2)).learners());
  expect(learners.map(({ learner }) => learner).sort()).toEqual(["17", "17 at two.example"]);
});
