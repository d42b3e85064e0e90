import { cpSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { layBacklog } from "./backlog.ts";
import { evidenceItem, evidenceView } from "../../src/calibration/evidence.ts";
import { foldEvidence } from "../../src/calibration/item-fold.ts";
import { STATE_WIDTH, stateView } from "../../src/calibration/item-state.ts";
import { LANES, slotOf } from "../../src/api/lanes.ts";
import { evidenceReader, NUMBERED_WIDTH } from "../../src/stream/evidence-message.ts";
import { claim } from "../../src/stream/kafka/produce.ts";
import { namesUnder } from "../../src/stream/topics.ts";
import { ADMIN_KEY, numberedItems, refitted } from "../support/server.ts";
import { flowing, PATIENCE, SHARING, statesIn, Tally, underLoad, useKafka } from "./rig.ts";

const rig = useKafka();

test("every acknowledged response is counted once, through one fault after another under load", async () => {
  const server = await rig.server();
  const tallies = [new Tally(await server.bank({}, numberedItems(60))), new Tally(await server.bank({ shards: 1 }))];
  const [tally] = tallies;
  const [first, second] = [rig.stream(server), rig.stream(server)];
  const endLoad = underLoad(...tallies);
  const recovered = () => Promise.all(tallies.map(flowing));
  await Promise.all([first.says(SHARING), second.says(SHARING)]);
  await recovered();

  await first.stop("SIGKILL");
  await recovered();

  const third = rig.stream(server);
  await third.says(SHARING);
  await recovered();

  await rig.broker.stop("SIGKILL");
  await expect.poll(async () => (await tally.bank.status()).pending, PATIENCE).toBeGreaterThan(1000);
  expect((await tally.bank.next({ learner: "reader" })).items).toHaveLength(1);
  await rig.broker.start();
  await recovered();

  await server.stop("SIGKILL");
  await server.start();
  await recovered();

  await tally.bank.recalibrate();
  await expect.poll(async () => (await tally.bank.status()).recalibration?.state, PATIENCE).toBe("done");
  await recovered();

  await endLoad();
  await tallies[1].bank.delete();
  await tallies[1].bank.configure();
  tallies[1] = new Tally(tallies[1].bank);
  await tallies[1].send(500);
  for (const each of tallies) await each.countedOnce();
  expect(await Promise.all([second.stop(), third.stop()])).toEqual([0, 0]);
}, 180_000);

test("a processor that stalls, loses its partitions and wakes counts nothing twice", async () => {
  const server = await rig.server();
  const tally = new Tally(await server.bank());
  const sleeper = rig.stream(server);
  const endLoad = underLoad(tally);
  await flowing(tally);
  sleeper.child.kill("SIGSTOP");
  const heir = rig.stream(server);
  await heir.says("partitions 0, 1, 2.");
  await flowing(tally);
  sleeper.child.kill("SIGCONT");
  await sleeper.says(SHARING);
  await flowing(tally);
  // What the state topic holds must be right too: a new process goes on from it.
  await Promise.all([sleeper.stop("SIGKILL"), heir.stop("SIGKILL")]);
  rig.stream(server);
  await flowing(tally);
  await endLoad();
  await tally.countedOnce();
});

test("a long backlog gives the states of one pass in order, though another processor takes over part way", async () => {
  const [events, items] = [600_000, 80];
  const server = await rig.server();
  const tally = new Tally(await server.bank({}, numberedItems(items)), items);
  const first = rig.stream(server);
  await tally.send(5000);
  await refitted(tally.bank);
  // Only evidence that the refit has not read has the processor take the lanes over.
  await tally.send(50);
  await tally.countedOnce();
  await first.stop();
  // A bank that slept would wake in a new epoch.
  const awake = setInterval(() => void tally.bank.status().catch(() => {}), 1000);
  onTestFinished(() => clearInterval(awake));
  const expected = Float64Array.from(await statesIn(server));

  await rig.connected(async (connection) => {
    const names = namesUnder(rig.prefix);
    const backlog = await layBacklog(connection, names, { url: server.url, key: ADMIN_KEY }, events);
    const read = evidenceReader();
    for (const message of await rig.messages(names.evidence)) {
      const { lane, numbers } = read(message)!;
      for (let at = 0; at < numbers.length; at += NUMBERED_WIDTH) {
        const slot = (lane * items) / LANES + slotOf(evidenceItem(numbers, at));
        foldEvidence(stateView().seek(expected, slot * STATE_WIDTH), evidenceView().seek(numbers, at));
      }
    }
    const second = rig.stream(server);
    await expect.poll(() => second.metric("folded"), { ...PATIENCE, interval: 5 }).toBeGreaterThan(events / 2);
    await second.stop();
    rig.stream(server);
    await backlog.committed();
    await backlog.inBank();
  });
  expect(await statesIn(server)).toEqual([...expected]);
});

test("claiming a partition undoes its last holder's open transaction, and that holder can write no more", async () => {
  const topic = "fenced";
  await rig.admin((admin) => admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false }));
  const message = (value: string) => ({ topic, partition: 0, key: "k", value });
  await rig.connected(async (connection) => {
    const first = await vi.waitFor(() => claim(connection, "holder"), PATIENCE);
    await first.commit([message("first")]);
    const stalled = connection.kafka.producer({ transactionalId: "holder" });
    await stalled.connect();
    await (await stalled.transaction()).send({ topic, messages: [{ value: "never committed" }] });
    await (await claim(connection, "holder")).commit([message("heir")]);
    await expect(first.commit([message("late")])).rejects.toThrow(/epoch|fenced/);
  });
  expect((await rig.messages(topic)).map(({ value }) => String(value))).toEqual(["first", "heir"]);
});

test("a second server's stream is refused a prefix that is in use, and gets it once that is free", async () => {
  const [server, other] = [await rig.server(), await rig.server()];
  const [tally, otherTally] = [new Tally(await server.bank()), new Tally(await other.bank())];
  const stream = rig.stream(server);
  await tally.send(300);
  await tally.countedOnce();
  const intruder = rig.stream(other);
  expect(await intruder.exited).toBe(2);
  expect(intruder.log).toContain("its own --prefix");
  expect(await stream.metric("assignments")).toBe(1);
  expect((await rig.latest(`${rig.prefix}.estimates`)).size).toBe(Object.keys(tally.counts).length);

  await stream.stop("SIGKILL");
  rig.stream(other);
  await otherTally.send(300);
  await otherTally.countedOnce();
});

test("of two servers' streams that start together under one prefix, one goes on", async () => {
  const servers = [await rig.server(), await rig.server()];
  // One is a copy of the other, made after it has taken its id.
  await servers[0].call("GET", "/v1/stream");
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(`${servers[1].data}/objects`, { recursive: true });
  cpSync(`${servers[0].data}/objects`, `${servers[1].data}/objects`, { recursive: true });
  await Promise.all(servers.map((server) => server.start()));
  const streams = servers.map((server) => rig.stream(server));
  const loser = await Promise.race(streams.map((stream, index) => stream.exited.then(() => index)));
  expect(streams[loser].log).toContain("its own --prefix");
  const tally = new Tally(await servers[1 - loser].bank());
  await tally.send(300);
  await tally.countedOnce();
});

test("running streams follow a server whose data is wiped", async () => {
  const server = await rig.server();
  const streams = [rig.stream(server), rig.stream(server)];
  await Promise.all(streams.map((stream) => stream.says(SHARING)));
  await server.stop();
  rmSync(`${server.data}/objects`, { recursive: true });
  await server.start();
  await Promise.all(streams.map((stream) => stream.says(/other data than before.*partitions \d(, \d)?\.\n$/s)));
  const tally = new Tally(await server.bank());
  await tally.send(300);
  await tally.countedOnce();
});

test("epochs that end one after another under load lose nothing, and need no restart of the stream", async () => {
  const server = await rig.server();
  const tally = new Tally(await server.bank({}, numberedItems(60)));
  const stream = rig.stream(server);
  const endLoad = underLoad(tally);
  await flowing(tally);
  const restarts = await stream.metric("restarts");
  const [uid] = (await server.call("GET", "/v1/stream")).body.banks;
  // Each is ended as soon as a processor has taken it up, with evidence and states still on their way.
  for (let epochs = 0; epochs < 12; epochs++) {
    const adopted = await stream.metric("lanes_adopted");
    const { epoch } = (await server.call("GET", `/v1/stream/${uid}`)).body;
    await server.call("POST", `/v1/stream/${uid}/epochs?ending=${epoch}`);
    await expect.poll(() => stream.metric("lanes_adopted"), { ...PATIENCE, interval: 10 }).toBeGreaterThan(adopted);
  }
  await endLoad();
  await tally.countedOnce();
  expect(await stream.metric("restarts")).toBe(restarts);
});
