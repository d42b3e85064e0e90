import { expect, test } from "vitest";
import { namesUnder } from "../../src/stream/topics.ts";
import { settled } from "../support/server.ts";
import { countsIn, flowing, PATIENCE, Tally, underLoad, useKafka } from "./rig.ts";

const rig = useKafka(undefined, 3);

test("counts stay exact when the broker that coordinates the groups, one of three, is killed under load", async () => {
  const server = await rig.server();
  const names = namesUnder(rig.prefix);
  const [tally, bridged] = [new Tally(await server.bank()), await server.bank()];
  const topic = "answers";
  await rig.admin((admin) => admin.createTopics({ topics: [{ topic, numPartitions: 3 }], waitForLeaders: false }));
  let written = 0;
  const write = (count: number) => {
    const messages = Array.from({ length: count }, () => {
      const n = written++;
      return { topic, key: `u${n % 50}`, value: JSON.stringify({ id: n, learner: n % 50, item: "q", score: n % 2 }) };
    });
    return rig.produce(messages);
  };
  const stream = rig.stream(server, ["--topic", topic, "--bank", bridged.name]);
  const endLoad = underLoad(tally);
  await write(500);
  await flowing(tally);

  const { topics } = await rig.admin((admin) => admin.fetchTopicMetadata({ topics: [names.evidence] }));
  expect(topics[0].partitions.map(({ replicas }) => replicas.length)).toEqual([3, 3, 3]);
  const { nodeId } = await rig.connected(async (connection) => {
    const coordinator = await (await connection.cluster()).findGroupCoordinator({ groupId: names.processors });
    return coordinator as unknown as { nodeId: number };
  });
  await write(5000);
  await rig.brokers[nodeId - 1].stop("SIGKILL");
  await write(500);
  await flowing(tally);

  // A new process goes on from what the two that are left hold of the state topic.
  await stream.stop("SIGKILL");
  rig.stream(server, ["--topic", topic, "--bank", bridged.name]);
  await flowing(tally);
  await endLoad();
  await tally.countedOnce();
  await expect.poll(async () => (await settled(bridged)).responses, PATIENCE).toBe(written);
  expect(await countsIn(bridged)).toEqual({ q: written });
}, 240_000);
