/** Imports one log into a server that folds for itself and one that streams through Kafka, and compares their items. */
import { once } from "node:events";
import { join } from "node:path";
import { correlation } from "../../src/maths/statistics.ts";
import { table } from "../../src/cli/table.ts";
import type { ItemView } from "../../src/client/index.ts";
import { Deployment } from "../kafka/deployment.ts";

const [data, name = "assistments2009"] = process.argv.slice(2);
if (!data) throw new Error("Usage: tsx scripts/evaluate/stream.ts DATA [LOG]");

await Deployment.during(async (deployment) => {
  const imported = async (viaKafka: boolean): Promise<Map<string, ItemView>> => {
    const server = await deployment.serve(viaKafka);
    if (viaKafka) await deployment.stream(server, "itemwise");
    const child = deployment.run([
      "import",
      join(data, "logs", `${name}.csv.gz`),
      "--bank",
      "log",
      "--url",
      server.url,
    ]);
    child.stderr!.pipe(process.stderr);
    if ((await once(child, "close"))[0] !== 0) throw new Error("The import failed.");
    const items = new Map<string, ItemView>();
    for await (const item of server.client.bank("log").items()) items.set(item.id, item);
    return items;
  };
  const [embedded, streamed] = [await imported(false), await imported(true)];
  const ours = [...streamed.values()];
  const theirs = ours.map(({ id }) => embedded.get(id)!);
  const difficulties = (items: ItemView[]): number[] => items.map(({ difficulty }) => difficulty.mean);
  const row = [
    name,
    ours.reduce((sum, { responses }) => sum + responses, 0),
    embedded.size,
    ours.filter((item, index) => item.responses === theirs[index].responses).length,
    correlation(difficulties(ours), difficulties(theirs)),
  ];
  console.log(table(["log", "responses", "items", "with equal counts", "correlation of difficulties"], [row], 4));
});
