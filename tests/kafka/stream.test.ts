import { cpSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { correlation } from "../../src/maths/statistics.ts";
import { LANES } from "../../src/api/lanes.ts";
import { openSender } from "../../src/stream/kafka/produce.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { ADMIN_KEY, all, numberedItems, refitted, settled, type Server } from "../support/server.ts";
import { simulatedLog } from "../support/simulated-log.ts";
import { countsIn, PATIENCE, SHARING, statesIn, Tally, useKafka } from "./rig.ts";

const rig = useKafka();
const files = scratch();

async function restart(server: Server, viaKafka: boolean, whileDown = () => {}) {
  await server.stop("SIGKILL");
  whileDown();
  server.variables.ITEMWISE_KAFKA_BROKERS = viaKafka ? rig.broker.address : "";
  await server.start();
}

function copyData(from: string, to: string) {
  rmSync(to, { recursive: true, force: true });
  cpSync(`${from}/objects`, `${to}/objects`, { recursive: true });
}

test("with only the brokers set, an import gives the embedded counts and estimates, and topics that name no learner", async () => {
  const [embedded, streamed] = [await rig.server(false), await rig.server()];
  const stream = rig.plainStream(streamed);
  const { responses } = simulatedLog(300, 40);
  const rows = responses.map(({ learner, item, score }) => `pupil-${learner},${item},${score}`);
  const log = files.write("log.csv", ["learner,item,score", ...rows].join("\n"));
  await stream.says("Reading itemwise.evidence");
  for (const { env } of [embedded, streamed])
    expect((await itemwise(["import", log, "--bank", "maths"], { env })).code).toBe(0);
  const [expected, items] = await Promise.all(
    [embedded, streamed].map((each) => all(each.client().bank("maths").items())),
  );
  const byId = new Map(expected.map((item) => [item.id, item.difficulty.mean]));
  expect(items.map((item) => item.responses)).toEqual(Array(40).fill(300));
  expect(
    correlation(
      items.map((item) => item.difficulty.mean),
      items.map((item) => byId.get(item.id)!),
    ),
  ).toBeGreaterThan(0.99);

  const published = async () => {
    const latest = [...(await rig.latest("itemwise.estimates")).values()].map((value) => JSON.parse(String(value)));
    return Object.fromEntries(latest.map((estimate) => [estimate.item, estimate]));
  };
  const mirrored = items.map(({ id, difficulty: { mean, sd } }) => [
    id,
    { bank: "maths", responses: 300, difficulty: { mean: expect.closeTo(mean, 2), sd: expect.closeTo(sd, 2) } },
  ]);
  await expect.poll(published, PATIENCE).toMatchObject(Object.fromEntries(mirrored));

  expect(await stream.stop()).toBe(0);
  for (const topic of ["evidence", "state", "estimates"]) {
    const messages = await rig.messages(`itemwise.${topic}`);
    expect(messages.length).toBeGreaterThan(0);
    expect(messages.filter(({ key, value }) => key?.includes("pupil") || value?.includes("pupil"))).toEqual([]);
  }
  // A clean stop commits all that was read, and leaves the group.
  await rig.admin(async (admin) => {
    const [{ partitions }] = await admin.fetchOffsets({
      groupId: "itemwise.processors",
      topics: ["itemwise.evidence"],
    });
    for (const { partition, high } of await admin.fetchTopicOffsets("itemwise.evidence"))
      expect(partitions.find((each) => each.partition === partition)?.offset).toBe(high);
    expect((await admin.describeGroups(["itemwise.processors"])).groups[0].members).toEqual([]);
  });
});

test("the same evidence in the same order gives the same states, bit for bit", async () => {
  const [streamed, embedded] = [await rig.server(), await rig.server()];
  const tally = await new Tally(await streamed.bank({ shards: 1 })).established();
  await tally.send(200);
  await embedded.stop();
  await restart(streamed, true, () => copyData(streamed.data, embedded.data));

  const stream = rig.stream(streamed);
  await tally.countedOnce();
  expect(await stream.metric("folded")).toBe(200);
  await restart(embedded, false);
  await settled(embedded.client().bank(tally.bank.name));
  // A backup begins with a checkpoint.
  await embedded.client().bank(tally.bank.name).send("POST", "/backups");
  // Only a server that streams shows its states. With no stream running, it folds nothing more.
  await restart(embedded, true);
  const states = await statesIn(embedded);
  expect(states.filter(Boolean).length).toBeGreaterThan(600);
  expect(await statesIn(streamed)).toEqual(states);
});

test("a bank moves to Kafka and back, with evidence still on its way each time", async () => {
  const server = await rig.server(false);
  const tally = new Tally(await server.bank({}, numberedItems(60)));
  const stream = rig.stream(server);
  await tally.send(3000);
  await stream.says("Set ITEMWISE_KAFKA_BROKERS");
  await restart(server, true);
  await tally.send(3000);
  await tally.countedOnce();
  await refitted(tally.bank);
  await tally.send(50);
  await tally.countedOnce();
  expect(await stream.metric("folded")).toBeGreaterThanOrEqual(50);
  await tally.send(3000);
  await restart(server, false);
  await tally.send(500);
  await tally.countedOnce();
  await restart(server, true);
  await tally.send(500);
  await tally.countedOnce();
});

test("another processor goes on from the state topic, and a corrected key is regraded through it", async () => {
  const server = await rig.server();
  const options = ["A", "B"].map((key) => ({ key, text: key }));
  const bank = await server.bank({}, [{ id: "q", options, answer: "A" }]);
  const answers = (from: number) =>
    Array.from({ length: 100 }, (_, n) => ({
      id: "1",
      learner: `u${from + n}`,
      item: "q",
      answer: n < 90 ? "B" : "A",
    }));
  await new Tally(bank).established();
  const first = rig.stream(server);
  await bank.respond(answers(0));
  await settled(bank);
  expect(await first.stop()).toBe(0);

  const second = rig.stream(server);
  await bank.respond(answers(100));
  await settled(bank);
  expect([await second.metric("folded"), await second.metric("lanes_adopted")]).toEqual([100, 0]);
  expect((await bank.item("q")).difficulty.mean).toBeGreaterThan(1);
  await bank.change("q", { answer: "B" });
  await settled(bank);
  const { responses, difficulty } = await bank.item("q");
  expect(responses).toBe(200);
  expect(difficulty.mean).toBeLessThan(-1);
});

test("a recalibration outlasts a broker that lost its data and a change of transport", async () => {
  const server = await rig.server();
  const bank = await server.bank({ mode: "assessment" });
  rig.stream(server);
  await bank.respond(simulatedLog(200, 20).responses);
  await settled(bank);
  const live = await statesIn(server);
  expect((await itemwise(["recalibrate", "--bank", bank.name], { env: server.env })).code).toBe(0);
  const recalibrated = await statesIn(server);
  expect(recalibrated).not.toEqual(live);

  const later = (id: string) => bank.respond({ id, learner: "late", item: "new", score: 1 });
  await later("1");
  await settled(bank);
  await rig.broker.wipe();
  await later("2");
  await rig.broker.start();
  await settled(bank);
  await restart(server, false);
  await later("3");
  await settled(bank);
  await restart(server, true);
  await settled(bank);
  const counts = await countsIn(bank);
  expect([counts.new, counts.i0]).toEqual([3, 200]);
  const kept = new Set(await statesIn(server));
  expect(recalibrated.filter((value) => !kept.has(value))).toEqual([]);
});

test("a deleted bank leaves the topics, and its namesake starts from nothing", async () => {
  const server = await rig.server();
  const old = await new Tally(await server.bank()).established();
  rig.stream(server);
  await old.send(200);
  await old.countedOnce();
  const [uid] = (await server.call("GET", "/v1/stream")).body.banks;
  const left = (topic: string) => async () =>
    [...(await rig.latest(`${rig.prefix}.${topic}`)).keys()].filter((key) => key.startsWith(uid)).length;
  await expect.poll(left("estimates"), PATIENCE).toBe(60);
  await expect.poll(left("state"), PATIENCE).toBeGreaterThan(LANES);

  await old.send(2000);
  await old.bank.delete();
  await old.bank.configure();
  const namesake = new Tally(old.bank);
  await namesake.send(700);
  await namesake.countedOnce();
  await expect.poll(left("estimates"), PATIENCE).toBe(0);
  await expect.poll(left("state"), PATIENCE).toBe(0);
});

test("a server restored from an older copy of its data counts what that copy and later responses hold", async () => {
  const server = await rig.server();
  const tally = new Tally(await server.bank());
  rig.stream(server);
  await tally.send(1000);
  await tally.countedOnce();
  await restart(server, true, () => copyData(server.data, files.path("backup")));
  await tally.bank.respond(
    Array.from({ length: 3000 }, (_, n) => ({ id: "x", learner: `v${n}`, item: "i1", score: 0 })),
  );
  await settled(tally.bank);
  await restart(server, true, () => copyData(files.path("backup"), server.data));
  await tally.send(1000);
  await tally.countedOnce();
});

test("a backup taken with evidence on its way is restored whole", async () => {
  const server = await rig.server();
  const tally = new Tally(await server.bank());
  const stream = rig.stream(server);
  await tally.send(1000);
  await tally.countedOnce();
  await stream.stop();
  await tally.send(1000);
  const [file, { env }] = [files.path("bank.backup.gz"), server];
  expect((await itemwise(["backup", file, "--bank", tally.bank.name], { env })).code).toBe(0);
  rig.stream(server);
  expect((await itemwise(["restore", file, "--bank", "copy"], { env })).code).toBe(0);
  const copy = server.client().bank("copy");
  await settled(copy);
  expect(await countsIn(copy)).toEqual(tally.counts);
  await tally.countedOnce();
});

test("topics made beforehand are used, and adding partitions loses nothing", async () => {
  const evidence = `${rig.prefix}.evidence`;
  await rig.admin((admin) =>
    admin.createTopics({ topics: [{ topic: evidence, numPartitions: 2 }], waitForLeaders: false }),
  );
  const server = await rig.server();
  const tally = new Tally(await server.bank());
  const stream = rig.stream(server);
  await stream.says("partitions 0, 1.");
  await tally.send(1000);
  await tally.countedOnce();
  await rig.admin((admin) => admin.createPartitions({ topicPartitions: [{ topic: evidence, count: 5 }] }));
  for (; !stream.log.includes("partitions 0, 1, 2, 3, 4."); await sleep(100)) await tally.send(50);
  await tally.send(1000);
  await tally.countedOnce();
});

test("evidence that expires before it is read is sent again, and a stray message is a dead letter", async () => {
  const server = await rig.server();
  const tally = await new Tally(await server.bank({ shards: 1 })).established();
  const topic = `${rig.prefix}.evidence`;
  const streams = [0, 1].map(() => rig.stream(server, ["--session-timeout", "6"]));
  await tally.send(60);
  for (const stream of streams) await stream.says(SHARING);
  await tally.send(60);
  await tally.countedOnce();

  // The process that does not relay this bank dies, and its evidence is gone before the other takes over.
  const relayed = () => Promise.all(streams.map((stream) => stream.metric("relayed")));
  const before = await relayed();
  await tally.send(1);
  await tally.countedOnce();
  const relays = (await relayed()).findIndex((count, index) => count > before[index]);
  const [relay, victim] = [streams[relays], streams[1 - relays]];
  await victim.stop("SIGKILL");
  await tally.send(60);
  await expect.poll(() => relay.metric("relayed"), PATIENCE).toBe(before[relays] + 61);
  await rig.admin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({ topic, partitions: [0, 1, 2].map((partition) => ({ partition, offset: "-1" })) });
  });
  await rig.connected(async (connection) => (await openSender(connection))([{ topic, key: "k", value: "hello" }]));
  await tally.countedOnce();
  expect(await relay.metric("gaps")).toBeGreaterThan(0);
  const letters = await rig.latest(`${rig.prefix}.dead-letters`);
  expect([...letters.values()].map((value) => JSON.parse(String(value)))).toMatchObject([
    { topic, cause: "The message is not Itemwise evidence." },
  ]);
});

test("a late write never replaces newer states, and one from an ended epoch is refused", async () => {
  const server = await rig.server();
  const tally = await new Tally(await server.bank()).established();
  rig.stream(server);
  await tally.send(100);
  await tally.countedOnce();
  const [uid] = (await server.call("GET", "/v1/stream")).body.banks;
  const { epoch } = (await server.call("GET", `/v1/stream/${uid}`)).body;
  const [url, headers] = [`${server.url}/v1/stream/${uid}/states`, { authorization: `Bearer ${ADMIN_KEY}` }];
  const body = await (await fetch(`${url}?epoch=${epoch}&lane=2`, { headers })).arrayBuffer();
  await tally.send(100);
  await tally.countedOnce();
  expect(await (await fetch(url, { method: "POST", headers, body })).json()).toEqual({ behind: [2] });
  await server.call("POST", `/v1/stream/${uid}/epochs?ending=${epoch}`);
  expect((await fetch(url, { method: "POST", headers, body })).status).toBe(409);
  await tally.countedOnce();
});
