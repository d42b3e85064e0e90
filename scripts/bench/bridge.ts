/**
 * The stream from end to end: a backlog in a topic of the user's, through the bridge, the shards and the fold, until it is
 * in the estimates. Needs a build, and Linux for /proc.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { table, type Cell } from "../../src/cli/table.ts";
import { quantile } from "../../src/maths/statistics.ts";
import { createTopic } from "../../src/stream/kafka/admin.ts";
import { Connection } from "../../src/stream/kafka/connection.ts";
import { openSender } from "../../src/stream/kafka/produce.ts";
import { Deployment } from "../kafka/deployment.ts";
import { CHECKOUTS } from "./support/checkouts.ts";
import { clock } from "./support/proc.ts";
import { stocked } from "./support/stocked.ts";
import { Traffic } from "./support/traffic.ts";

const [EVENTS, ITEMS, PARTITIONS, ROUNDS] = [200_000, 1000, 8, 3];
const LEARNERS = [2000, 20_000];

async function fill({ broker }: Deployment, topic: string, learners: number): Promise<void> {
  const [connection, traffic] = [new Connection({ brokers: [broker.address] }), new Traffic(ITEMS, learners)];
  await createTopic(connection, { name: topic, partitions: PARTITIONS, config: {}, preferred: {} });
  const responses = Array.from({ length: EVENTS }, () => traffic.response());
  const send = await openSender(connection);
  await send(responses.map((response) => ({ topic, key: response.learner, value: JSON.stringify(response) })));
  connection.close();
}

/** Seconds until the topic is in the estimates, and then the CPU seconds of the server, the stream and the broker. */
async function drain(deployment: Deployment, topic: string, prefix: string): Promise<number[]> {
  const { server, bank } = await stocked(deployment, ITEMS);
  const stream = await deployment.stream(server, prefix, "--topic", topic, "--bank", bank.name);
  const elapsed = clock([server.workerdPid, stream.pid, deployment.broker.pid!]);
  for (let view; (view = await bank.status()), view.responses < EVENTS || view.pending > 0;) await sleep(100);
  const figures = elapsed();
  await stream.stop();
  await server.stop();
  return figures;
}

await Deployment.during(async (deployment) => {
  const rows: Cell[][] = [];
  for (const learners of LEARNERS) {
    const topic = `answers-${learners}`;
    await fill(deployment, topic, learners);
    const runs = CHECKOUTS.map((): number[][] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { checkout }] of CHECKOUTS.entries()) {
        deployment.checkout = checkout;
        runs[index].push(await drain(deployment, topic, `${topic}-${round}-${index}`));
      }
    }
    for (const [index, { name }] of CHECKOUTS.entries()) {
      const [seconds, ...cpu] = runs[index][0].map((_, column) =>
        quantile(
          runs[index].map((run) => run[column]),
          0.5,
        ),
      );
      rows.push([name, learners, Math.round(EVENTS / seconds), ...cpu.map((each) => (1e6 * each) / EVENTS)]);
    }
  }
  console.log(table(["build", "learners", "responses/s", "CPU µs a response: server", "stream", "broker"], rows, 1));
});
process.exit(0);
